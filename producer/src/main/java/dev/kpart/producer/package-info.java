/** A plug-in for Kafka's Java producer. */
@NullMarked
package dev.kpart.producer;

import org.jspecify.annotations.NullMarked;
