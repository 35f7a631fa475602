package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that name what an analysis reads: a topic on a cluster, or a file. */
@Needs(flags = "-b", anyOf = "--topic")
final class SourceOptions {
  @Option(
      names = {"-t", "--topic"},
      paramLabel = "TOPIC",
      description = "The topic to read.")
  private @Nullable String topic;

  @Option(
      names = {"-n", "--partitions"},
      paramLabel = "N",
      description = "The partition count, for a file. A topic's comes from the cluster.")
  private @Nullable Integer partitions;

  @Mixin ClusterOptions cluster;
  @Mixin RangeOptions range;
  @Mixin InputOptions input;
  @Mixin KeyOptions keys;
  @Mixin ResourceOptions table;

  /**
   * Returns the topic, or null if a file or nothing was named. Refuses flags that do not go with
   * it.
   */
  @Nullable String topic() {
    if (input.isGiven() && topic != null) {
      throw new BadInputException("Give either a topic (-t) or a file (-i), not both.");
    }
    if (topic == null && table.maxRate() != RateLimit.NONE) {
      throw new BadInputException("--max-rate limits what is read from a cluster; it needs -t.");
    }
    if (topic == null && range.isGiven()) {
      throw new BadInputException(
          "--since, --until and --sample choose part of a topic; they need -t.");
    }
    return topic;
  }

  /** Returns -t unchecked, for a file that can hold several topics. */
  @Nullable String topicInFile() {
    if (topic == null) {
      return topic();
    }
    if (range.isGiven()) {
      throw new BadInputException("--since, --until and --sample do not apply to a file.");
    }
    return topic;
  }

  /** Returns whether a topic or a file was named. */
  boolean isGiven() {
    return topic() != null || input.isGiven();
  }

  void requireGiven() {
    if (!isGiven()) {
      throw new BadInputException(
          "Name a topic with -b HOST:PORT -t TOPIC, or a file with -i FILE.");
    }
  }

  @Nullable Integer partitions() {
    return partitions == null ? null : Checks.analysablePartitionCount(partitions);
  }

  /** Reads the topic or the file into a table, which the caller closes. */
  KeyTable read(Terminal terminal) {
    requireGiven();
    if (topic == null) {
      return readFile(terminal, in -> in.table(partitions(), options()));
    }
    try (Connection connection = connect(terminal)) {
      return scan(terminal, connection).read(topic);
    }
  }

  /** Gives a job the opened file. The registry comes first, since it may encode the file's keys. */
  <T> T readFile(Terminal terminal, Function<Input, T> job) {
    keys.codecs(cluster);
    return input.read(terminal, keys, job);
  }

  /** Checks the other flags first, so that a typo does not wait for the cluster. */
  Connection connect(Terminal terminal) {
    partitions();
    options();
    range.range();
    return cluster.connect(terminal, table.maxRate());
  }

  TableOptions options() {
    return table.options().withCodecs(keys.codecs(cluster));
  }

  /** Reads the FIELD that a flag names. */
  RecordField field(String text) {
    return RecordFields.parse(text, keys.codecs(cluster).registry());
  }

  TopicScan scan(Terminal terminal, Connection connection) {
    return new TopicScan(connection, options()).range(range.range()).progress(terminal.progress());
  }
}
