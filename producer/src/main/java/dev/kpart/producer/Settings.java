package dev.kpart.producer;

import static dev.kpart.producer.SchemePartitioner.PARTITIONS_CONFIG;
import static dev.kpart.producer.SchemePartitioner.SCHEME_CONFIG;

import dev.kpart.internal.hash.Recipe;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** The producer's settings that concern the plug-in, checked. Immutable. */
final class Settings {
  private static final Pattern SETTING =
      Pattern.compile("(kpart\\.(?:scheme|partitions))(?:\\.([\\w.-]+))?");

  /** Stands for every topic in the maps; no topic can have this name. */
  private static final String ANY_TOPIC = "*";

  private static final int ALL_PARTITIONS = 0;
  private static final int DEFAULT_BATCH_SIZE = 16_384;

  private final Map<String, Recipe> schemes = new HashMap<>();
  private final Map<String, Integer> partitions = new HashMap<>();
  private final Recipe defaultScheme;
  private final Integer defaultPartitions;
  private final int batchSize;

  Settings(Map<String, ?> configs) {
    configs.forEach(
        (name, value) -> {
          if (name.startsWith("kpart.")) {
            read(name, String.valueOf(value).strip());
          }
        });
    defaultScheme = schemes.getOrDefault(ANY_TOPIC, Recipe.of("murmur2"));
    defaultPartitions = partitions.getOrDefault(ANY_TOPIC, ALL_PARTITIONS);
    Object size = configs.get(ProducerConfig.BATCH_SIZE_CONFIG);
    batchSize =
        size == null
            ? DEFAULT_BATCH_SIZE
            : (Integer)
                ConfigDef.parseType(ProducerConfig.BATCH_SIZE_CONFIG, size, ConfigDef.Type.INT);
  }

  Recipe scheme(String topic) {
    return schemes.getOrDefault(topic, defaultScheme);
  }

  /**
   * The count to hash over. A record for a missing partition would only time out, minutes later.
   */
  int partitions(String topic, int existing) {
    int wanted = partitions.getOrDefault(topic, defaultPartitions);
    if (wanted > existing) {
      throw new ConfigException(
          PARTITIONS_CONFIG
              + " is "
              + wanted
              + " for topic "
              + topic
              + ", which has only "
              + existing
              + (existing == 1 ? " partition" : " partitions")
              + ". Add partitions first, or set "
              + PARTITIONS_CONFIG
              + "."
              + topic
              + " to a lower count or to all.");
    }
    return wanted == ALL_PARTITIONS ? existing : wanted;
  }

  int batchSize() {
    return batchSize;
  }

  private void read(String name, String value) {
    Matcher setting = SETTING.matcher(name);
    if (!setting.matches()) {
      throw new ConfigException(
          "Unknown setting "
              + name
              + "; use "
              + SCHEME_CONFIG
              + ", "
              + PARTITIONS_CONFIG
              + ", "
              + SCHEME_CONFIG
              + ".TOPIC or "
              + PARTITIONS_CONFIG
              + ".TOPIC.");
    }
    String topic = Objects.requireNonNullElse(setting.group(2), ANY_TOPIC);
    if (setting.group(1).equals(SCHEME_CONFIG)) {
      schemes.put(topic, parseScheme(name, value));
    } else {
      partitions.put(topic, parseCount(name, value));
    }
  }

  private static Recipe parseScheme(String name, String value) {
    return Recipe.find(value)
        .orElseThrow(
            () ->
                new ConfigException(
                    name,
                    value,
                    "It is unknown, or does not place records by their key's bytes. Use one of "
                        + Recipe.LISTED.stream().map(Recipe::name).collect(Collectors.joining(", "))
                        + ", or a client such as java, librdkafka or sarama ('kpart clients' lists"
                        + " them)."));
  }

  private static int parseCount(String name, String value) {
    if (value.equalsIgnoreCase("all")) {
      return ALL_PARTITIONS;
    }
    if (!value.matches("0*[1-9]\\d{0,8}")) {
      throw new ConfigException(name, value, "Use a partition count of at least 1, or all.");
    }
    return Integer.parseInt(value);
  }
}
