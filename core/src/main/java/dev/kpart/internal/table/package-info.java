/** The key table that every analysis reads: one row for each key and partition. */
@NullMarked
package dev.kpart.internal.table;

import org.jspecify.annotations.NullMarked;
