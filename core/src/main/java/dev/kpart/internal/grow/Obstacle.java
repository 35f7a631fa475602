package dev.kpart.internal.grow;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.producers.ProducerStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Something that a growth waits for, in words. */
public record Obstacle(String state, CharSequence remedy) {

  private static final int MOST_NAMED = 5;

  static Optional<Obstacle> producers(ProducerStatus status) {
    return switch (status.kind()) {
      case WRITING, TOO_SOON -> Optional.of(new Obstacle(status.reason(), status.remedy()));
      case SETTLING, STOPPED -> Optional.empty();
    };
  }

  static Obstacle openTransaction(List<Integer> partitions) {
    return new Obstacle("a transaction is open on " + named(partitions), "Let it end or time out.");
  }

  static Obstacle pendingOffsets(ReadingGroup group) {
    return new Obstacle(
        "group " + group.shown() + " has offsets pending in an open transaction",
        "Let it end or time out.");
  }

  static Obstacle behind(ReadingGroup group) {
    return new Obstacle(
        "group " + group.shown() + " is behind",
        group.hasMembers()
            ? "Let it catch up and commit."
            : "Run it until it has caught up, or delete its offsets if it is no longer used.");
  }

  static Obstacle noOffset(ReadingGroup group, List<Integer> partitions) {
    return new Obstacle(
        "group %s has no offset on %s, where there are records"
            .formatted(group.shown(), named(partitions)),
        "Let it read them, or set its offsets with kafka-consumer-groups --reset-offsets.");
  }

  static Obstacle pastEnd(ReadingGroup group, List<Integer> partitions) {
    return new Obstacle(
        "group %s has an offset past the end of %s, so what it has read cannot be told"
            .formatted(group.shown(), named(partitions)),
        "Set its offsets with kafka-consumer-groups --reset-offsets.");
  }

  static Optional<Obstacle> members(ReadingGroup group, boolean transactionsWouldDo) {
    return group.hasMembers()
        ? Optional.of(
            new Obstacle(
                "group " + group.shown() + " has members",
                "Stop all its consumers, whatever topic they read. A static member stays until its"
                    + " session times out."
                    + (transactionsWouldDo
                        ? " They can keep running if this principal may Write to the transactional"
                            + " ids that start with kpart-grow-."
                        : "")))
        : Optional.empty();
  }

  static Obstacle gotNoOffsets(ReadingGroup group) {
    return new Obstacle(
        "group " + group.shown() + " got no offsets on the new partitions", "Try again.");
  }

  /** Returns the error for a handover that was given up. */
  public static RuntimeException abandoned(List<Obstacle> obstacles, boolean added) {
    Prose message =
        Prose.of("The handover was called off:%s\n%s", listed(obstacles), afterHold(added));
    return added ? new IncompleteException(message) : new BadInputException(message);
  }

  /** Says where a hold that failed leaves things. */
  public static String afterHold(boolean added) {
    return added
        ? "Sends go on, and order is kept. The partitions may have been added, so start no producer"
            + " without the plug-in until the same command has exited 0."
        : "Sends go on, order is kept, and no partition was added. Run the same command again.";
  }

  /** Returns the error for a wait that is over, with a line for each of the first few. */
  public static BadInputException refusal(Duration waited, List<Obstacle> obstacles) {
    return new BadInputException(
        Prose.of(
            "Nothing was changed. After a wait of %s (%s):%s",
            Words.duration(waited.toMillis()), Flag.WAIT, listed(obstacles)));
  }

  private static Prose listed(List<Obstacle> obstacles) {
    Prose lines = Prose.of("");
    for (Obstacle one : obstacles.subList(0, Math.min(obstacles.size(), MOST_NAMED))) {
      lines = Prose.of("%s\n  - %s. %s", lines, one.state, one.remedy);
    }
    return obstacles.size() > MOST_NAMED
        ? Prose.of("%s\n  - and %s more.", lines, obstacles.size() - MOST_NAMED)
        : lines;
  }

  static String named(List<Integer> partitions) {
    return Words.list(partitions.stream().map(p -> "p" + p).toList(), MOST_NAMED);
  }
}
