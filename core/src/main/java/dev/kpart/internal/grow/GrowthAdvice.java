package dev.kpart.internal.grow;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.groups.GroupCode;
import dev.kpart.internal.groups.StreamsApplication;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The risks of a change of count that need no look at the cluster, and the way to make it.
 *
 * @param movesKeys keys can move at the same count too: to another scheme, or to partitions not yet
 *     in use
 */
public record GrowthAdvice(
    Source source, int from, int to, boolean movesKeys, GrowthContext context) {

  private static final List<FindingCode> LASTING_HARM =
      List.of(
          GrowCode.INTERNAL_TOPIC,
          GrowCode.CANNOT_SHRINK,
          AuditCode.COMPACTED,
          GroupCode.STREAMS_APPLICATION);
  private static final List<FindingCode> UNSEEN =
      List.of(ReadCode.CONFIGS_SKIPPED, GroupCode.GROUP_SKIPPED);

  /** Throws if a live topic must not get this count in place, given what the checks found. */
  public void refuseLastingHarm(List<Finding> checks) {
    Answer answer =
        answer(Stream.concat(risks().stream(), checks.stream()).toList(), null, null, false);
    if (answer.verdict() == Verdict.NOT_IN_PLACE) {
      throw new BadInputException(
          Prose.of("Nothing was changed. %s\n%s", answer.cause(), answer.steps().get(0)));
    }
  }

  /**
   * The verdict, its cause, and what to do.
   *
   * @param reason the finding whose message is the cause, if one is
   */
  public record Answer(
      Verdict verdict, CharSequence cause, @Nullable Finding reason, List<CharSequence> steps) {
    Answer(Verdict verdict, CharSequence cause, List<CharSequence> steps) {
      this(verdict, cause, null, steps);
    }

    Answer(Verdict verdict, Finding reason, List<CharSequence> steps) {
      this(verdict, FindingProse.of(reason).message(), reason, steps);
    }
  }

  List<Finding> risks() {
    if (isUnchanged()) {
      return List.of(
          GrowCode.SAME_COUNT.info("The count is " + from + " already: nothing changes.", null));
    }
    List<Finding> risks = new ArrayList<>();
    if (to < from) {
      risks.add(
          GrowCode.CANNOT_SHRINK.warning(
              "Kafka cannot take partitions away from a topic.",
              isNamedByStreams() ? null : "Copy it to a smaller one with 'kpart migrate'."));
    } else {
      risks.add(
          GrowCode.ORDER.warning(
              "Kafka leaves a moved key's old records where they are, so a consumer that is behind"
                  + " can read its new records first.",
              null));
      if (Boolean.TRUE.equals(source.compacted())) {
        risks.add(
            AuditCode.COMPACTED.warning(
                "The topic is compacted, one partition at a time. A moved key's last value stays in"
                    + " its old partition for ever: an update does not replace it and a tombstone"
                    + " does not delete it.",
                isNamedByStreams()
                    ? "Do not grow it in place."
                    : "Do not grow it in place; use 'kpart migrate'."));
      }
    }
    risks.add(
        GrowCode.STATEFUL_PROCESSORS.warning(
            "A stateful processor (Kafka Streams, ksqlDB, any consumer with state by partition)"
                + " keeps a moved key's state in the old task, and starts the key afresh in the new"
                + " one.",
            "Rebuild that state from a migrated input topic, or keep the count."));
    return risks;
  }

  /**
   * Judges all that was found.
   *
   * @param sure the scheme for the command that copies, or null if the user must choose it
   * @param toScheme null unless the scheme changes
   * @param isTrivial whether the whole topic was seen to have no key
   */
  Answer answer(
      List<Finding> findings, @Nullable Scheme sure, @Nullable Scheme toScheme, boolean isTrivial) {
    if (isUnchanged()) {
      return new Answer(Verdict.UNCHANGED, risks().get(0), List.of());
    }
    NextStep.RunCommand migrate =
        command("migrate")
            .with(Flag.TO_TOPIC, isLive() ? topic() + "-" + to : "NEW_TOPIC")
            .with(Flag.PARTITIONS, to)
            .with(Flag.ALL_GROUPS)
            .with(Flag.SCHEME, Objects.toString(toScheme == null ? sure : toScheme, "SCHEME"));
    NextStep grow =
        command("grow").with(Flag.TO, to).withAny(Flag.TO_SCHEME, toScheme).with(Flag.EXECUTE);
    Optional<Finding> harm = first(LASTING_HARM, findings);
    if (harm.isPresent()) {
      return new Answer(Verdict.NOT_IN_PLACE, harm.get(), copySteps(findings, migrate));
    }
    if (isTrivial && isLive() && first(UNSEEN, findings).isEmpty()) {
      return new Answer(
          Verdict.IN_PLACE,
          "Records without a key have no order to lose, so no client needs to stop.",
          List.of(
              "Add the partitions, which cannot be undone:\n  kafka-topics --bootstrap-server %s --alter --topic %s --partitions %s"
                  .formatted(
                      Words.shellWord(context.bootstrapServers()), Words.shellWord(topic()), to),
              Prose.of(
                  "A group with auto.offset.reset=latest skips what reaches the new partitions"
                      + " before it notices them. If one must not, use this instead, which waits"
                      + " for a pause and gives each group its offsets:\n"
                      + "  %s",
                  grow)));
    }
    List<CharSequence> steps =
        List.of(
            Prose.of(
                "Make sure that no consumer keeps state by key or re-reads old records in order. If"
                    + " one does, copy the topic instead:\n"
                    + "  %s",
                migrate),
            GrowCode.HANDOVER.isAmong(findings)
                ? "Stop any producer that lacks the handover plug-in. The consumers can keep"
                    + " running."
                : "Stop the producers, unless they have kpart's handover plug-in. The consumers can"
                    + " keep running.",
            Prose.of(
                to == from
                    ? "Change the scheme:\n  %s"
                    : "Add the partitions, which cannot be undone:\n  %s",
                grow),
            "Start the producers that you stopped.");
    if (!isLive()) {
      return new Answer(
          Verdict.CANNOT_TELL,
          Prose.of(
              "Compaction and consumer groups show only on the live topic; name it with %s.",
              Flag.TOPIC),
          steps);
    }
    return first(UNSEEN, findings)
        .map(unseen -> new Answer(Verdict.CANNOT_TELL, unseen, steps))
        .orElse(
            new Answer(
                Verdict.IN_PLACE,
                "It is not compacted, and no Streams application is seen to read it. A moved key's"
                    + " old records stay where they are, so they must be read first.",
                steps));
  }

  private NextStep.RunCommand command(String name) {
    return NextStep.run(name + context.clusterFlags()).with(Flag.TOPIC, topic());
  }

  private List<CharSequence> copySteps(List<Finding> findings, NextStep.RunCommand migrate) {
    if (GrowCode.INTERNAL_TOPIC.isAmong(findings)) {
      return List.of("Leave it as it is.");
    }
    boolean isOwned =
        findings.stream()
            .filter(GroupCode.STREAMS_APPLICATION::is)
            .anyMatch(found -> source.name().equals(found.subject()));
    if (isNamedByStreams() || (isOwned && StreamsApplication.isInternal(source.name()))) {
      return List.of(
          "Kafka Streams finds this topic by its name and takes its count from the application's"
              + " inputs, so it would never read a copy. Change the count of those inputs instead;"
              + " 'kpart grow' on each says how.",
          "Stop the application and reset it with kafka-streams-application-reset, which deletes"
              + " this topic. Clear its local state too.",
          "Start it. It creates this topic at the new count, and rebuilds its state from what the"
              + " inputs still hold.");
    }
    return List.of(
        Prose.of("Plan a copy to a new topic:\n  %s", migrate),
        Prose.of(
            "Stop the producers and consumers, and make the copy:\n  %s",
            migrate.with(Flag.EXECUTE)),
        GroupCode.STREAMS_APPLICATION.isAmong(findings)
            ? "Reset the Streams application, so that it rebuilds its state, and start everything"
                + " on the new topic."
            : "Start them on the new topic.");
  }

  private boolean isUnchanged() {
    return to == from && !movesKeys;
  }

  private boolean isLive() {
    return source.kind() == Source.Kind.TOPIC;
  }

  private boolean isNamedByStreams() {
    return isLive() && GrowthRisks.isNamedByStreams(source);
  }

  private String topic() {
    return isLive() ? source.name() : "TOPIC";
  }

  private static Optional<Finding> first(List<FindingCode> codes, List<Finding> findings) {
    return codes.stream().flatMap(code -> findings.stream().filter(code::is)).findFirst();
  }
}
