/** Reads key lists, CSV and dumps. {@link dev.kpart.formats.internal.input.Input} is the way in. */
@NullMarked
package dev.kpart.formats.internal.input;

import org.jspecify.annotations.NullMarked;
