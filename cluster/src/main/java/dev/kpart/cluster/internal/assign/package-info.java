/** Runs Kafka's own assignors, and looks at a live group. */
@NullMarked
package dev.kpart.cluster.internal.assign;

import org.jspecify.annotations.NullMarked;
