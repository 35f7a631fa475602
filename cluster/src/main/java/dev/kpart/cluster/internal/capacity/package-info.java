/** Observes a topic's traffic and its leaders. */
@NullMarked
package dev.kpart.cluster.internal.capacity;

import org.jspecify.annotations.NullMarked;
