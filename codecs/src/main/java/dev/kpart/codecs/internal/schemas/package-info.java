/** Avro, Protobuf and JSON Schema: from bytes to JSON and back. */
@NullMarked
package dev.kpart.codecs.internal.schemas;

import org.jspecify.annotations.NullMarked;
