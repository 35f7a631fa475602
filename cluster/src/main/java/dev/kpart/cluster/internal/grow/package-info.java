/** Looks at a live topic that is to grow, and adds its partitions. */
@NullMarked
package dev.kpart.cluster.internal.grow;

import org.jspecify.annotations.NullMarked;
