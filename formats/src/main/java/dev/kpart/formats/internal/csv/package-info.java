/** Reports as CSV. */
@NullMarked
package dev.kpart.formats.internal.csv;

import org.jspecify.annotations.NullMarked;
