/** What to know of a live topic before adding partitions. Nothing here writes to the cluster. */
@NullMarked
package dev.kpart.cluster.internal.grow;

import org.jspecify.annotations.NullMarked;
