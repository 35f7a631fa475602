package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.Hold;
import dev.kpart.internal.handover.MemberReport;
import dev.kpart.internal.handover.Roster.Heard;
import dev.kpart.internal.producers.ProducerStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Tells what stands in the way of a handover, beside what {@link Readiness} does. */
public final class HandoverReadiness {
  /** A producer must outwait a hold by this much, to learn how it ended. */
  private static final long SPARE_MILLIS = 5_000;

  public static final Duration LONGEST_HOLD =
      Duration.ofMillis(HandoverProtocol.LONGEST_PATIENCE_MILLIS - SPARE_MILLIS);

  private HandoverReadiness() {}

  /** Returns the part of a hold that the groups may use; the rest is for adding the partitions. */
  public static Duration toDrain(Duration hold) {
    return hold.multipliedBy(4).dividedBy(5);
  }

  /** Returns the producers with the plug-in that cannot be held now. */
  public static List<Obstacle> members(
      List<Heard> writers, Collection<String> topics, Duration hold, long now) {
    return writers.stream().flatMap(heard -> member(heard, topics, hold, now).stream()).toList();
  }

  private static Optional<Obstacle> member(
      Heard heard, Collection<String> topics, Duration hold, long now) {
    MemberReport report = heard.report();
    if (now - heard.time() > HandoverProtocol.LEASE_MILLIS) {
      return about(
          report,
          "has gone silent, and may be frozen with records in hand",
          "It counts as gone in " + Words.duration(heard.expiry() - now) + ".");
    }
    if (report.fitness().equals(MemberReport.TRANSACTIONAL)) {
      return about(
          report,
          "is transactional, and could be held in the middle of a transaction",
          "Stop it for the handover.");
    }
    if (!report.fitness().equals(MemberReport.FIT)) {
      return about(
          report, "cannot tell when its records are written", "Give it acks=all, or stop it.");
    }
    long needed = hold.toMillis() + SPARE_MILLIS;
    if (report.patienceMillis() < needed) {
      return about(
          report,
          "may not block for long enough",
          "Give it max.block.ms=" + 2 * needed + " or more, or stop it.");
    }
    return Collections.disjoint(report.unsure(), topics)
        ? Optional.empty()
        : about(
            report,
            "has a send that timed out and may yet be written",
            "That passes after its request.timeout.ms.");
  }

  /** Returns the producers that may still write by the old count. */
  public static List<Obstacle> unflushed(List<Heard> writers, Hold hold) {
    return writers.stream()
        .map(Heard::report)
        .filter(report -> !report.flushed().contains(hold.id()))
        .flatMap(
            report ->
                about(
                    report,
                    "has not finished its sends",
                    hold.scheme() == null
                        ? "See whether it is stuck."
                        : "See whether it is stuck, or its plug-in too old for that scheme.")
                    .stream())
        .toList();
  }

  /** Takes the silence of the producers that take no part, and those that were seen to write. */
  public static Optional<Obstacle> outsiders(
      String topic, ProducerStatus status, List<String> seen) {
    return switch (status.kind()) {
      case STOPPED -> Optional.empty();
      case SETTLING, TOO_SOON ->
          Optional.of(
              new Obstacle(
                  "it is too soon to tell that no producer without the plug-in writes to " + topic,
                  status.remedy().toString()));
      case WRITING ->
          Optional.of(
              new Obstacle(
                  "a producer without the plug-in writes to " + topic,
                  "Stop it, or give it the plug-in and access to %s*. Seen: %s."
                      .formatted(HandoverProtocol.COMMANDS, Words.list(seen, 5))));
    };
  }

  public static Obstacle slow(String group, Duration hold) {
    return new Obstacle(
        "group %s needs more than %s to read and commit what is written"
            .formatted(group, Words.duration(toDrain(hold).toMillis())),
        Prose.of(
                "Let it catch up or commit more often, delete its offsets if it is no longer used,"
                    + " or %s.",
                Flag.MAX_HOLD.after("raise"))
            .toString());
  }

  public static Obstacle otherRun(String topic) {
    return new Obstacle("another run is holding " + topic, "Let it end.");
  }

  public static Obstacle writtenWhileHeld(String topic) {
    return new Obstacle(
        topic + " was written while its producers were held",
        "Find the producer without the plug-in, and stop it.");
  }

  public static Obstacle overdue() {
    return new Obstacle("the hold ran out before kpart had finished", "Try again.");
  }

  /** Words a plan's forecast, from how long the groups were seen to need. */
  public static Finding forecast(List<Obstacle> obstacles, Duration drain) {
    return obstacles.isEmpty()
        ? GrowCode.HANDOVER.info(
            "Producers with the handover plug-in can keep running. Their sends would be held for"
                + " about "
                + Words.duration(drain.plusSeconds(1).toMillis())
                + ".",
            null)
        : GrowCode.HANDOVER.warning(
            "Producers carry the handover plug-in, but a handover would be refused now: "
                + obstacles.get(0).state()
                + ".",
            obstacles.get(0).remedy());
  }

  private static Optional<Obstacle> about(MemberReport report, String state, String remedy) {
    return Optional.of(
        new Obstacle("producer " + Key.of(report.name()).quoted() + " " + state, remedy));
  }
}
