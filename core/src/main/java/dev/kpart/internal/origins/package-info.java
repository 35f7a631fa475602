/** Which producer, or which value of a field, the misplaced records come from. */
@NullMarked
package dev.kpart.internal.origins;

import org.jspecify.annotations.NullMarked;
