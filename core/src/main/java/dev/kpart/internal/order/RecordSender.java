package dev.kpart.internal.order;

import dev.kpart.Key;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import org.jspecify.annotations.Nullable;

/**
 * Who wrote a record, as far as the record tells.
 *
 * @param headers those that name a process, as text; empty if there are none
 */
record RecordSender(long producerId, ClientHint client, Key headers) {
  /** Returns whether the two are surely not one producer. */
  boolean differsFrom(RecordSender other) {
    return producerId != other.producerId
        || library() != other.library()
        || !headers.equals(other.headers);
  }

  /** Returns whether its batches show that the broker cannot tell a retry from a new batch. */
  boolean lacksIdempotence() {
    return producerId == RecordView.NO_PRODUCER && client != ClientHint.NONE;
  }

  /** Returns null if nothing is known. */
  @Nullable String name() {
    String producer =
        producerId != RecordView.NO_PRODUCER
            ? "producer " + producerId
            : client.likeliest() == null ? null : "a client like " + client.likeliest();
    return headers.length() == 0
        ? producer
        : headers.text() + (producer == null ? "" : " (" + producer + ")");
  }

  /** librdkafka leaves a batch uncompressed if that is shorter, and then looks like any other. */
  private ClientHint library() {
    return client == ClientHint.LIBRDKAFKA || producerId != RecordView.NO_PRODUCER
        ? ClientHint.NOT_IDEMPOTENT
        : client;
  }
}
