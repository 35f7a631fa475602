package dev.kpart.cluster.internal.migrate;

import static dev.kpart.cluster.internal.TopicInfo.STATE_PREFIX;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.cluster.internal.migrate.state.HashedPart;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.producers.ProducerSilence;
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
 * @param givenSettle how long a source must lie still to count as stopped, or null to go by its
 *     producers' pace; in a precopy, how long records that are on their way get to arrive
 * @param registries null unless those of both clusters are known
 * @param acceptDoubtful whether a compacted target may get keys whose order is in doubt
 * @param transactionRecords the most records between two saves of the state
 * @param compression null for the source's
 * @param otherCluster whether the target is on another cluster than the source
 * @param allGroups whether every group with offsets on the source moves, besides those named
 * @param rekey null to keep the keys
 * @param overtaken what a catch-up does with such records; null if the user has not chosen
 */
public record Request(
    String source,
    String target,
    boolean otherCluster,
    int partitions,
    @Nullable Scheme scheme,
    @Nullable HashedPart hashedPart,
    @Nullable Rekey rekey,
    List<String> groups,
    boolean allGroups,
    Mode mode,
    @Nullable Overtaken overtaken,
    boolean execute,
    @Nullable Duration givenSettle,
    boolean acceptDoubtful,
    @Nullable Registries registries,
    int transactionRecords,
    @Nullable String compression,
    String stateTopic) {

  /** What kind of run this is. */
  public enum Mode {
    FINAL,
    PRECOPY,
    /** One precopy after another, until another run takes over. */
    FOLLOW,
    /** Copies what has reached the source since the migration was done. */
    CATCH_UP
  }

  /** What becomes of a late record whose key the target has received since the cut-over. */
  public enum Overtaken {
    COPY,
    SKIP
  }

  /**
   * How records get another key.
   *
   * @param by "canonical", or a field
   * @param toOldest whether the earliest spelling is kept, and not the newest
   * @param newestWins whether a deleted spelling and a live one are merged by time too
   */
  public record Rekey(String by, boolean toOldest, boolean newestWins) {}

  /** The schema registries of the two clusters. */
  public record Registries(RestRegistry source, RestRegistry target) {}

  private static final int LONGEST_TARGET = 249 - STATE_PREFIX.length();
  private static final Pattern TOPIC =
      Pattern.compile("(?!\\.\\.?$)[\\w.-]{1," + LONGEST_TARGET + "}");

  public Request {
    Checks.analysablePartitionCount(partitions);
    groups = List.copyOf(new TreeSet<>(groups));
    if (source.equals(target) && !otherCluster) {
      throw new BadInputException(
          Prose.of(
              "The source and the target are both %s; name a new topic with %s.",
              source, Flag.TO_TOPIC));
    }
    for (String topic : List.of(source, target)) {
      if (topic.startsWith("__") || topic.startsWith(STATE_PREFIX)) {
        throw new BadInputException(
            topic + " is the name of an internal topic; migrate only your applications' topics.");
      }
    }
    if (!TOPIC.matcher(target).matches()) {
      throw new BadInputException(
          Prose.of(
              "%s %s is not a usable name; use 1 to %s letters, digits, '.', '_' and '-'.",
              Flag.TO_TOPIC, Key.of(target).quoted(), LONGEST_TARGET));
    }
    if (groups.contains("")) {
      throw new BadInputException(Prose.of("%s is empty; give a consumer group's id.", Flag.GROUP));
    }

    if (transactionRecords < 1) {
      throw new BadInputException(
          Prose.of("%s must be at least 1, not %s.", Flag.TRANSACTION_RECORDS, transactionRecords));
    }
  }

  public Duration settle() {
    return requireNonNullElse(givenSettle, ProducerSilence.USUAL_SETTLE);
  }

  public boolean precopy() {
    return mode == Mode.PRECOPY || mode == Mode.FOLLOW;
  }

  public boolean isFinalRun() {
    return execute && mode == Mode.FINAL;
  }

  /** The same whatever the state topic is called, so that every run fences every other. */
  public String transactionalId() {
    return STATE_PREFIX + target;
  }

  Request with(List<String> movedGroups, String stateTopicName) {
    return new Request(
        source,
        target,
        otherCluster,
        partitions,
        scheme,
        hashedPart,
        rekey,
        movedGroups,
        allGroups,
        mode,
        overtaken,
        execute,
        givenSettle,
        acceptDoubtful,
        registries,
        transactionRecords,
        compression,
        stateTopicName);
  }

  /** Refuses to go on with a migration that can no longer be right. */
  public BadInputException startAgain(CharSequence cause) {
    return new BadInputException(
        Prose.of(
            "%s To start again, delete the topics %s and %s%s, or choose another %s.",
            cause, target, stateTopic(), where(), Flag.TO_TOPIC));
  }

  /** The source may have the target's name, so advice to delete that says where. */
  public String where() {
    return otherCluster ? " on the target cluster" : "";
  }
}
