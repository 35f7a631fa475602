package dev.kpart.cluster.internal.migrate;

import static dev.kpart.cluster.internal.TopicInfo.STATE_PREFIX;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.cluster.internal.migrate.state.HashedPart;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import java.time.Duration;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked for.
 *
 * @param scheme null to infer it
 * @param hashedPart null to infer it
 * @param settle how long a source must lie still to count as stopped; in a precopy, how long
 *     records that are on their way get to arrive
 * @param transactionRecords the most records in one transaction
 */
public record Request(
    String source,
    String target,
    int partitions,
    @Nullable Scheme scheme,
    @Nullable HashedPart hashedPart,
    List<String> groups,
    boolean precopy,
    boolean execute,
    Duration settle,
    int transactionRecords,
    String compression,
    String stateTopic) {

  private static final int LONGEST_TARGET = 249 - STATE_PREFIX.length();
  private static final Pattern TOPIC =
      Pattern.compile("(?!\\.\\.?$)[\\w.-]{1," + LONGEST_TARGET + "}");

  public Request {
    Checks.analysablePartitionCount(partitions);
    groups = List.copyOf(new TreeSet<>(groups));
    if (source.equals(target)) {
      throw new BadInputException(
          "The source and the target are both " + source + "; name a new topic with --to-topic.");
    }
    for (String topic : List.of(source, target)) {
      if (topic.startsWith("__") || topic.startsWith(STATE_PREFIX)) {
        throw new BadInputException(
            topic + " is the name of an internal topic; migrate only your applications' topics.");
      }
    }
    if (!TOPIC.matcher(target).matches()) {
      throw new BadInputException(
          "--to-topic %s is not a usable name; use 1 to %s letters, digits, '.', '_' and '-'."
              .formatted(Key.of(target).quoted(), LONGEST_TARGET));
    }
    if (groups.contains("")) {
      throw new BadInputException("--group is empty; give a consumer group's id.");
    }

    if (transactionRecords < 1) {
      throw new BadInputException(
          "--transaction-records must be at least 1, not " + transactionRecords + ".");
    }
  }

  boolean isFinalRun() {
    return execute && !precopy;
  }

  /** The same whatever the state topic is called, so that every run fences every other. */
  String transactionalId() {
    return STATE_PREFIX + target;
  }

  Request withStateTopic(String name) {
    return new Request(
        source,
        target,
        partitions,
        scheme,
        hashedPart,
        groups,
        precopy,
        execute,
        settle,
        transactionRecords,
        compression,
        name);
  }

  /** Refuses to go on with a migration that can no longer be right. */
  BadInputException startAgain(String cause) {
    return new BadInputException(
        "%s To start again, delete the topics %s and %s, or choose another --to-topic."
            .formatted(cause, target, stateTopic()));
  }
}
