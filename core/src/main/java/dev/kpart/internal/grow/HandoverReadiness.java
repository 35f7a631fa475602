package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.grow.Roster.Heard;
import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.Hold;
import dev.kpart.internal.handover.MemberReport;
import dev.kpart.internal.producers.ProducerStatus;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells what stands in the way of a handover, beside what {@link Readiness} does. */
public final class HandoverReadiness {
  /** A producer must outwait a hold by this much, to learn how it ended. */
  private static final long SPARE_MILLIS = 5_000;

  public static final Duration USUAL_HOLD = Duration.ofSeconds(10);

  public static final Duration LONGEST_HOLD =
      Duration.ofMillis(HandoverProtocol.LONGEST_PATIENCE_MILLIS - SPARE_MILLIS);

  static final String SLOW_TO_NOTICE =
      "A running group on the classic protocol can take up to 5 min to notice new partitions. Their"
          + " records wait until then, and none is missed.";

  private HandoverReadiness() {}

  /** Returns the part of a hold for the groups to commit in; {@link RecordsInHand} come after. */
  public static Duration toDrain(Duration hold) {
    return hold.multipliedBy(7).dividedBy(10);
  }

  /** Returns the producers with the plug-in that cannot be held now. */
  public static List<Obstacle> members(
      List<Heard> writers, Collection<String> topics, Duration hold, long now) {
    return Stream.concat(
            silent(writers.stream().filter(heard -> heard.isSilent(now)).toList(), now).stream(),
            writers.stream()
                .filter(heard -> !heard.isSilent(now))
                .flatMap(heard -> unfit(heard.report(), topics, hold).stream()))
        .toList();
  }

  private static Optional<Obstacle> silent(List<Heard> silent, long now) {
    return silent.stream()
        .map(Heard::expiry)
        .max(Long::compare)
        .map(
            expiry ->
                new Obstacle(
                    named(silent)
                        + (silent.size() == 1 ? " has" : " have")
                        + " gone silent, and may be frozen or cut off with records in hand",
                    Prose.of(
                        "Wait for %s more, or %s if you know that no such process is left.",
                        Words.duration(expiry - now), gone(silent))));
  }

  private static Optional<Obstacle> unfit(
      MemberReport report, Collection<String> topics, Duration hold) {
    if (report.fitness.equals(MemberReport.TRANSACTIONAL)) {
      return about(
          report,
          "is transactional, and could be held in the middle of a transaction",
          "Stop it for the handover.");
    }
    if (!report.fitness.equals(MemberReport.FIT)) {
      return about(
          report, "cannot tell when its records are written", "Give it acks=all, or stop it.");
    }
    if (!Collections.disjoint(report.unsure, topics)) {
      return about(
          report,
          "has a send that timed out and may yet be written",
          "That passes after its request.timeout.ms.");
    }
    long needed = hold.toMillis() + SPARE_MILLIS;
    return report.patienceMillis >= needed
        ? Optional.empty()
        : about(
            report,
            "may not block for long enough",
            "Give it max.block.ms=" + 2 * needed + " or more, or stop it.");
  }

  /** Returns the producers that may still write by the old count. */
  public static List<Obstacle> unflushed(List<Heard> writers, Hold hold) {
    return writers.stream()
        .map(Heard::report)
        .filter(report -> !report.flushed.contains(hold.id))
        .flatMap(
            report ->
                about(
                    report,
                    "has not finished its sends",
                    hold.scheme == null
                        ? "See whether it is stuck."
                        : "See whether it is stuck, or its plug-in too old for that scheme.")
                    .stream())
        .toList();
  }

  /** Returns the error for producers that are not known to have followed a completed handover. */
  public static Finding unconfirmed(List<Heard> writers) {
    return GrowCode.HANDOVER_UNCONFIRMED.error(
        "The handover is in force, but %s did not confirm it. A producer that cannot read %s goes on as before, and so splits its keys."
            .formatted(named(writers), HandoverProtocol.COMMANDS),
        Prose.of(
            "Restart each, and see with 'kpart audit' whether it has misplaced records. Then run"
                + " the same command again; %s for a process that was killed.",
            gone(writers)));
  }

  private static NextStep gone(List<Heard> writers) {
    return Flag.GONE.add(
        writers.stream().map(heard -> "" + heard.report().id).collect(Collectors.joining(",")));
  }

  private static String named(List<Heard> writers) {
    return (writers.size() == 1 ? "producer " : "producers ")
        + Words.list(writers.stream().map(heard -> Key.of(heard.report().name).quoted()).toList());
  }

  /** Takes the silence of the producers that take no part, and those that were seen to write. */
  public static Optional<Obstacle> outsiders(
      String topic, ProducerStatus status, List<String> seen) {
    return switch (status.kind()) {
      case STOPPED -> Optional.empty();
      case SETTLING ->
          Optional.of(new Obstacle("it is too soon to tell who writes to " + topic, "Try again."));
      case TOO_SOON ->
          Optional.of(
              new Obstacle(
                  "a producer without the plug-in wrote to %s lately and may only be idle, so it is too soon to tell that all such have stopped"
                      .formatted(topic),
                  status.remedy()));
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
            Flag.MAX_HOLD.after("raise")));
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

  /** Words a plan's forecast, given the whole hold and its time for the records in hand. */
  public static Finding forecast(List<Obstacle> obstacles, Duration held, Duration inHand) {
    return obstacles.isEmpty()
        ? GrowCode.HANDOVER.info(
            "Producers with the handover plug-in can keep running. Their sends would be held for"
                + " about "
                + Words.duration(held.toMillis())
                + ".",
            Prose.of(
                "%s To shorten that, lower its metadata.max.age.ms beforehand.%s",
                SLOW_TO_NOTICE, RecordsInHand.advice(inHand)))
        : GrowCode.HANDOVER.warning(
            "Producers carry the handover plug-in, but a handover would be refused now: "
                + obstacles.get(0).state()
                + ".",
            obstacles.get(0).remedy());
  }

  private static Optional<Obstacle> about(MemberReport report, String state, String remedy) {
    return Optional.of(
        new Obstacle("producer " + Key.of(report.name).quoted() + " " + state, remedy));
  }
}
