/** Watches a topic's ends and reads its recent past, to see whether its producers have stopped. */
@NullMarked
package dev.kpart.cluster.internal.producers;

import org.jspecify.annotations.NullMarked;
