/**
 * Reads record batches below the consumer, which hides their producers and makes an object of each
 * record. Only this package uses classes that are not Kafka's supported API.
 */
@NullMarked
package dev.kpart.cluster.internal.batches;

import org.jspecify.annotations.NullMarked;
