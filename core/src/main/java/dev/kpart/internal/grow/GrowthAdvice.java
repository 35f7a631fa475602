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
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.table.Source;
import dev.kpart.plan.GrowthReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The risks of a change of count that need no look at the cluster, and the way to make it. */
public final class GrowthAdvice {

  private static final List<FindingCode> LASTING_HARM =
      List.of(
          GrowCode.INTERNAL_TOPIC,
          GrowCode.CANNOT_SHRINK,
          AuditCode.COMPACTED,
          GroupCode.STREAMS_APPLICATION);
  private static final List<FindingCode> UNSEEN =
      List.of(ReadCode.CONFIGS_SKIPPED, GroupCode.GROUP_SKIPPED);

  private final boolean live;
  private final boolean compacted;
  private final boolean namedByStreams;
  private final String name;
  private final String topic;
  private final String copy;
  private final int from;
  private final int to;
  private GrowthContext context = GrowthContext.NONE;
  private boolean isTrivial;
  private @Nullable Scheme toScheme;
  private final boolean unchanged;

  GrowthAdvice(Source source, int from, int to) {
    this(source, from, to, false);
  }

  /** Keys can move at the same count too: to another scheme, or to partitions not yet in use. */
  GrowthAdvice(Source source, int from, int to, boolean movesKeys) {
    this.unchanged = to == from && !movesKeys;
    this.live = source.kind() == Source.Kind.TOPIC;
    this.compacted = Boolean.TRUE.equals(source.compacted());
    this.namedByStreams = live && GrowthRisks.isNamedByStreams(source);
    this.name = source.name();
    this.topic = live ? source.name() : "TOPIC";
    this.copy = live ? source.name() + "-" + to : "NEW_TOPIC";
    this.from = from;
    this.to = to;
  }

  /** Takes what its commands need, and whether the whole topic was seen to have no key. */
  void on(GrowthContext cluster, boolean hasNoKeys, @Nullable Scheme newScheme) {
    toScheme = newScheme;
    context = cluster;
    isTrivial = hasNoKeys;
  }

  /** Throws if a live topic must not get this count in place, given what the checks found. */
  public static void refuseLastingHarm(
      String bootstrapServers, Source topic, int to, boolean movesKeys, List<Finding> checks) {
    GrowthAdvice advice =
        new GrowthAdvice(topic, Objects.requireNonNull(topic.partitions()), to, movesKeys);
    advice.on(GrowthContext.at(bootstrapServers), false, null);
    List<Finding> findings = Stream.concat(advice.risks().stream(), checks.stream()).toList();
    Answer answer = advice.answer(findings, null);
    if (answer.verdict() == GrowthReport.Verdict.NOT_IN_PLACE) {
      throw new BadInputException(
          Prose.of("Nothing was changed. %s\n%s", answer.cause(), answer.steps().get(0)));
    }
  }

  /** The verdict, its cause, and what to do. */
  record Answer(GrowthReport.Verdict verdict, CharSequence cause, List<CharSequence> steps) {}

  List<Finding> risks() {
    if (unchanged) {
      return List.of(
          GrowCode.SAME_COUNT.info("The count is " + from + " already: nothing changes.", null));
    }
    List<Finding> risks = new ArrayList<>();
    if (to < from) {
      risks.add(
          GrowCode.CANNOT_SHRINK.warning(
              "Kafka cannot take partitions away from a topic.",
              namedByStreams ? null : "Copy it to a smaller one with 'kpart migrate'."));
    } else {
      risks.add(
          GrowCode.ORDER.warning(
              "Kafka leaves a moved key's old records where they are, so a consumer that is behind"
                  + " can read its new records first.",
              null));
      if (compacted) {
        risks.add(
            AuditCode.COMPACTED.warning(
                "The topic is compacted, one partition at a time. A moved key's last value stays in"
                    + " its old partition for ever: an update does not replace it and a tombstone"
                    + " does not delete it.",
                namedByStreams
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

  /** Takes the scheme for the command that copies, or null if the user must choose it. */
  Answer answer(List<Finding> findings, @Nullable Scheme sure) {
    if (unchanged) {
      return new Answer(GrowthReport.Verdict.UNCHANGED, risks().get(0).message(), List.of());
    }
    NextStep.RunCommand migrate =
        command("migrate")
            .with(Flag.TO_TOPIC, copy)
            .with(Flag.PARTITIONS, to)
            .with(Flag.ALL_GROUPS)
            .with(Flag.SCHEME, Objects.toString(toScheme == null ? sure : toScheme, "SCHEME"));
    NextStep grow =
        command("grow").with(Flag.TO, to).withAny(Flag.TO_SCHEME, toScheme).with(Flag.EXECUTE);
    Optional<Finding> harm = first(LASTING_HARM, findings);
    if (harm.isPresent()) {
      return new Answer(
          GrowthReport.Verdict.NOT_IN_PLACE, harm.get().message(), copySteps(findings, migrate));
    }
    if (isTrivial && live && first(UNSEEN, findings).isEmpty()) {
      return new Answer(
          GrowthReport.Verdict.IN_PLACE,
          "Records without a key have no order to lose, so no client needs to stop.",
          List.of(
              "Add the partitions, which cannot be undone:\n  kafka-topics --bootstrap-server %s --alter --topic %s --partitions %s"
                  .formatted(
                      Words.shellWord(context.bootstrapServers()), Words.shellWord(topic), to),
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
    if (!live) {
      return new Answer(
          GrowthReport.Verdict.CANNOT_TELL,
          Prose.of(
              "Compaction and consumer groups show only on the live topic; name it with %s.",
              Flag.TOPIC),
          steps);
    }
    return first(UNSEEN, findings)
        .map(unseen -> new Answer(GrowthReport.Verdict.CANNOT_TELL, unseen.message(), steps))
        .orElse(
            new Answer(
                GrowthReport.Verdict.IN_PLACE,
                "It is not compacted, and no Streams application is seen to read it. A moved key's"
                    + " old records stay where they are, so they must be read first.",
                steps));
  }

  /** Returns the finding whose message is a report's cause, if one is. */
  static Optional<Finding> cause(GrowthReport report) {
    return switch (report.verdict()) {
      case NOT_IN_PLACE -> first(LASTING_HARM, report.findings());
      case CANNOT_TELL -> first(UNSEEN, report.findings());
      case AT_RISK -> report.findings().stream().findFirst();
      case IN_PLACE, GROWN, UNCHANGED -> Optional.empty();
    };
  }

  private NextStep.RunCommand command(String name) {
    return NextStep.run(name + context.clusterFlags()).with(Flag.TOPIC, topic);
  }

  private List<CharSequence> copySteps(List<Finding> findings, NextStep.RunCommand migrate) {
    if (GrowCode.INTERNAL_TOPIC.isAmong(findings)) {
      return List.of("Leave it as it is.");
    }
    if (namedByStreams
        || findings.stream()
            .anyMatch(
                found ->
                    GroupCode.STREAMS_APPLICATION.isAmong(List.of(found))
                        && name.equals(found.subject())
                        && StreamsApplication.isInternal(name))) {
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

  private static Optional<Finding> first(List<FindingCode> codes, List<Finding> findings) {
    return codes.stream()
        .flatMap(code -> findings.stream().filter(finding -> finding.code().equals(code.code())))
        .findFirst();
  }
}
