/** Reads what kcat prints, as JSON or as partition and key. */
@NullMarked
package dev.kpart.formats.internal.input.kcat;

import org.jspecify.annotations.NullMarked;
