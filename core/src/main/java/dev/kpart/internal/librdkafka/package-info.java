/** Translates the client properties of librdkafka and kcat. Not API. */
@NullMarked
package dev.kpart.internal.librdkafka;

import org.jspecify.annotations.NullMarked;
