/** Reads other tools' exports in text. */
@NullMarked
package dev.kpart.formats.internal.input.text;

import org.jspecify.annotations.NullMarked;
