/**
 * A topic and its groups as they stand before a read. Spark takes it through its own, older Kafka
 * client, so it must call nothing newer than 3.9.
 */
@NullMarked
package dev.kpart.cluster.internal.scan;

import org.jspecify.annotations.NullMarked;
