/** Reads other tools' exports in JSON. */
@NullMarked
package dev.kpart.formats.internal.input.json;

import org.jspecify.annotations.NullMarked;
