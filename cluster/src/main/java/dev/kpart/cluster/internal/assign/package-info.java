/** Runs Kafka's assignors offline, over a described or a live consumer group. */
@NullMarked
package dev.kpart.cluster.internal.assign;

import org.jspecify.annotations.NullMarked;
