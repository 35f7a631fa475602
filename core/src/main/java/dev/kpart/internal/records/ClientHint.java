package dev.kpart.internal.records;

import org.jspecify.annotations.Nullable;

/** What the way a batch is filled in says of the library that wrote it. A hint is no proof. */
public enum ClientHint {
  /** The source does not show batches. */
  NONE(null),
  IDEMPOTENT("Java, or another idempotent producer"),
  IDEMPOTENT_NOT_JAVA("an idempotent producer other than Java"),
  SEQUENCE_ZERO("Sarama or franz-go"),
  EPOCH_ZERO("KafkaJS"),
  NOT_IDEMPOTENT("librdkafka, kafka-python, or Java without idempotence"),
  LIBRDKAFKA("librdkafka"),
  OLD_FORMAT("a message format from before Kafka 0.11");

  private final @Nullable String clients;

  ClientHint(@Nullable String clients) {
    this.clients = clients;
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
}
