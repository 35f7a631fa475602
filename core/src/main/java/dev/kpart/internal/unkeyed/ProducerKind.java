package dev.kpart.internal.unkeyed;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.Arrays;
import java.util.List;

/** The producers that are modelled, with their default settings. */
public enum ProducerKind {
  JAVA("java", 16_384, 5),
  JAVA_2_4("java-2.4", 16_384, 0),
  JAVA_2_3("java-2.3", 16_384, 0),
  LIBRDKAFKA("librdkafka", 1_000_000, 5),
  ROUND_ROBIN("roundrobin", 16_384, 5);

  private final String label;
  private final int defaultBatchSize;
  private final int defaultLingerMs;

  ProducerKind(String label, int defaultBatchSize, int defaultLingerMs) {
    this.label = label;
    this.defaultBatchSize = defaultBatchSize;
    this.defaultLingerMs = defaultLingerMs;
  }

  public static List<String> names() {
    return Arrays.stream(values()).map(ProducerKind::label).toList();
  }

  public static ProducerKind named(String name) {
    for (ProducerKind kind : values()) {
      if (kind.label.equalsIgnoreCase(name) || Words.of(kind).equalsIgnoreCase(name)) {
        return kind;
      }
    }
    throw new BadInputException(
        "Unknown producer "
            + Key.of(name).quoted()
            + "; use java (3.3 and later), java-2.4 (up to 3.2), java-2.3 (and earlier), librdkafka"
            + " or roundrobin.");
  }

  String label() {
    return label;
  }

  public int defaultBatchSize() {
    return defaultBatchSize;
  }

  public int defaultLingerMs() {
    return defaultLingerMs;
  }
}
