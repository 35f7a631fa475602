/** Real Kafka brokers on loopback, for the demo and the tests. Not API. */
@NullMarked
package dev.kpart.sandbox.internal;

import org.jspecify.annotations.NullMarked;
