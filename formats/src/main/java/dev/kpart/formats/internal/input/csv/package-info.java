/** Reads CSV: key columns, weighted lists and dumps. */
@NullMarked
package dev.kpart.formats.internal.input.csv;

import org.jspecify.annotations.NullMarked;
