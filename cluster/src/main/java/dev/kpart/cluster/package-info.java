/** Library calls that need Kafka's own classes. */
@NullMarked
package dev.kpart.cluster;

import org.jspecify.annotations.NullMarked;
