/** Samples groups' offsets for a while, and reads the records that they have yet to read. */
@NullMarked
package dev.kpart.cluster.internal.lag;

import org.jspecify.annotations.NullMarked;
