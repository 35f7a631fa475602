/** Follows topics from their ends, for a watch. */
@NullMarked
package dev.kpart.cluster.internal.watch;

import org.jspecify.annotations.NullMarked;
