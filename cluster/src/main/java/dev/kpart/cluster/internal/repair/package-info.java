/** Removes the zombie keys of a compacted topic. */
@NullMarked
package dev.kpart.cluster.internal.repair;

import org.jspecify.annotations.NullMarked;
