/** Checks every topic and group of a cluster in one pass. Start at {@code ClusterCheck}. */
@NullMarked
package dev.kpart.cluster.internal.check;

import org.jspecify.annotations.NullMarked;
