/** Reads a schema registry through Confluent's REST API. */
@NullMarked
package dev.kpart.codecs.internal.registry;

import org.jspecify.annotations.NullMarked;
