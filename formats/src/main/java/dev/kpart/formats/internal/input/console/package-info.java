/** Reads what kafka-console-consumer prints. */
@NullMarked
package dev.kpart.formats.internal.input.console;

import org.jspecify.annotations.NullMarked;
