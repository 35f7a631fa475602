package dev.kpart.internal.records;

import org.jspecify.annotations.Nullable;

/** What the way a batch is filled in says of the library that wrote it. A hint is no proof. */
public enum ClientHint {
  /** The source does not show batches. */
  NONE(null, null),
  IDEMPOTENT("Java, or another idempotent client", null),
  IDEMPOTENT_NOT_JAVA("an idempotent client other than Java", null),
  SEQUENCE_ZERO("Sarama or franz-go", "Sarama"),
  EPOCH_ZERO("KafkaJS", "KafkaJS"),
  NOT_IDEMPOTENT("librdkafka, kafka-python, or Java without idempotence", null),
  LIBRDKAFKA("librdkafka", "librdkafka"),
  OLD_FORMAT("a client from before Kafka 0.11", "Kafka 0.10");

  private final @Nullable String clients;

  private final @Nullable String likeliest;

  ClientHint(@Nullable String clients, @Nullable String likeliest) {
    this.clients = clients;
    this.likeliest = likeliest;
  }

  /**
   * Reads the producer's fields of a batch, which each library fills in its own way when it has no
   * producer id.
   *
   * @param compressedUnlikeJava whether the batch is compressed in a way that Java's codecs never
   *     are. The converse says nothing, since a broker may have compressed it again.
   */
  public static ClientHint of(
      long producerId, int epoch, int sequence, boolean compressedUnlikeJava) {
    if (producerId >= 0) {
      return compressedUnlikeJava ? IDEMPOTENT_NOT_JAVA : IDEMPOTENT;
    }
    if (sequence >= 0) {
      return epoch >= 0 ? EPOCH_ZERO : SEQUENCE_ZERO;
    }
    return compressedUnlikeJava ? LIBRDKAFKA : NOT_IDEMPOTENT;
  }

  /** Returns the libraries that write such batches. */
  public @Nullable String clients() {
    return clients;
  }

  /** Returns the commonest of them, if the hint says more than whether there is a producer id. */
  public @Nullable String likeliest() {
    return likeliest;
  }
}
