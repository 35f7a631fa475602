/** Reads files of client properties, in Java's spelling or in librdkafka's. */
@NullMarked
package dev.kpart.internal.properties;

import org.jspecify.annotations.NullMarked;
