package dev.kpart.internal.check;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.copartition.CopartitionFacts;
import dev.kpart.internal.copartition.CopartitionFindings;
import dev.kpart.internal.copartition.CopartitionReport;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.order.OrderCode;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.writers.KnownWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words what a check adds to the audits, and which command to run next. */
public final class CheckWording {
  /** The subjects of the notes that these parts of a check could not be read. */
  public static final String GROUPS = "groups";

  public static final String JOINS = "joins";

  private static final List<FindingCode> LOAD =
      List.of(AuditCode.HOT_KEY, CheckCode.SKEWED, AuditCode.UNUSED_PARTITIONS);

  /** A later tombstone in the part that was not read would undo these. */
  private static final List<FindingCode> NEEDING_ALL_RECORDS =
      List.of(AuditCode.ZOMBIE_KEYS, AuditCode.STALE_TWINS, AuditCode.STRANDED_VALUES);

  private CheckWording() {}

  /** Returns an audit's findings as they count in a check of every topic. */
  public static List<Finding> findings(TopicAudit audit) {
    return audit.findings().stream()
        .map(
            finding -> {
              if (audit.keys() == 0 && AuditCode.NULL_KEYS.isAmong(List.of(finding))) {
                return AuditCode.NULL_KEYS.info(
                    "No record has a key, so none has an order to keep.", null);
              }
              return NEEDING_ALL_RECORDS.stream()
                  .filter(code -> audit.partial() != null && code.isAmong(List.of(finding)))
                  .findFirst()
                  .map(
                      code ->
                          code.warning(
                              finding.message()
                                  + " A tombstone in the part that was not read may have removed"
                                  + " such a value.",
                              FindingProse.of(finding).fix()))
                  .orElse(finding);
            })
        .toList();
  }

  /** A key's sequence may start again after a tombstone, which a sample may have left out. */
  public static TopicAudit withUnreadTombstones(TopicAudit audit) {
    List<Finding> findings =
        audit.findings().stream()
            .map(
                finding ->
                    OrderCode.OUT_OF_SEQUENCE.is(finding)
                            && finding.severity() == Finding.Severity.ERROR
                        ? OrderCode.OUT_OF_SEQUENCE
                            .warning(
                                finding.message()
                                    + " Such a key may have been deleted, and begun again, in the"
                                    + " part that was not read.",
                                Prose.of("%s reads everything.", Flag.FULL))
                            .about(requireNonNull(finding.subject()))
                        : finding)
            .toList();
    return AuditReport.revised(audit, audit.verdict(), audit.summary(), audit.owner(), findings);
  }

  /** Words a writer that a baseline lacks, which may have replaced those that it has. */
  public static Finding placementChanged(
      List<KnownWriter> known, List<KnownWriter> now, boolean replaced) {
    return placementChanged(
        known,
        now,
        (replaced
                ? "Keys are now placed by %s, but the baseline has %s. Most keys are no longer"
                    + " where their earlier records, and any state built from them, are."
                : "Some keys are now placed by %s, but the baseline has only %s.")
            .formatted(names(now), names(known)));
  }

  private static Finding placementChanged(
      List<KnownWriter> known, List<KnownWriter> now, String message) {
    Scheme before = known.get(0).scheme();
    Scheme after = now.get(0).scheme();
    Prose accept =
        Prose.of(
            "If the change is meant, accept it with '%s'.",
            NextStep.run("check").with(Flag.SAVE_BASELINE));
    return CheckCode.PLACEMENT_CHANGED
        .error(
            message,
            before == null || after == null || before.equals(after)
                ? accept
                : Prose.of("%s Otherwise:\n%s", accept, SchemeAdvice.agreeWith(before, after)))
        .about(
            now.stream()
                .map(
                    writer ->
                        writer.scheme() == null
                            ? "unknown"
                            : writer.scheme() + ":" + writer.partitions())
                .collect(Collectors.joining(",")));
  }

  public static Finding grown(int from, int to) {
    return AuditCode.GROWN
        .error(
            "The partition count grew %s -> %s, which moves keys.".formatted(from, to),
            "A consumer that is behind can read a moved key's new records before its old ones, and"
                + " on a compacted topic the old value stays for good.")
        .about(to);
  }

  public static Finding keysChanged(Set<KeyForm> before, Set<KeyForm> now) {
    return CheckCode.KEYS_CHANGED
        .error(
            "Keys now arrive as %s, where they were %s. They hash to other partitions than the earlier keys, so an entity's new records are not in order with its old ones."
                .formatted(titles(now), titles(before)),
            Prose.of(
                "Undo the change of the producer's key or key serializer. If it is meant, accept it"
                    + " with '%s'.",
                NextStep.run("check").with(Flag.SAVE_BASELINE)))
        .about(now.stream().map(Words::of).sorted().collect(Collectors.joining(",")));
  }

  public static String titles(Set<KeyForm> forms) {
    return Words.list(
        forms.stream()
            .filter(form -> form != KeyForm.NONE)
            .sorted()
            .map(form -> form == KeyForm.TEXT ? "plain text" : form.title())
            .toList());
  }

  public static Finding skewed(CrowdedPartition skew) {
    return CheckCode.SKEWED
        .warning(
            "p%s has %s of the topic's %s; a partition's fair share is %s."
                .formatted(
                    skew.partition(),
                    skew.offsets() == skew.allOffsets()
                        ? "all"
                        : Words.percent((double) skew.offsets() / skew.allOffsets()),
                    Words.count(skew.allOffsets(), "offset"),
                    Words.finePercent(1.0 / skew.partitions())),
            null)
        .about(skew.partition());
  }

  /** Words, for one of two topics that a Streams application reads, how the two differ. */
  public static Finding notCopartitioned(
      String application, String other, CopartitionFacts facts, boolean mayRepartition) {
    CopartitionReport report = CopartitionFindings.report(facts);
    Finding cause = report.findings().get(0);
    String doubt =
        !facts.shareKeys()
            ? " No key was seen in both, so they may not be joined at all."
            : mayRepartition
                ? " The application has repartition topics, which may make up for this."
                : "";
    return CheckCode.NOT_COPARTITIONED
        .errorIf(
            doubt.isEmpty(),
            "Streams application %s reads %s. If it joins them, rows miss each other. %s%s"
                .formatted(
                    Key.of(application).quoted(),
                    Words.list(report.topics()),
                    cause.message(),
                    doubt),
            FindingProse.of(cause).fix())
        .about(other);
  }

  public static Finding gone(List<String> topics) {
    return CheckCode.TOPIC_GONE.warning(
        "%s no longer listed: %s. A topic that this principal may not describe looks just like a deleted one."
            .formatted(Words.count(topics.size(), "topic", "is", "are"), Words.list(topics, 8)),
        null);
  }

  static CheckReport.Item item(String topic, TopicRules rules, BaselineJudge.Judged judged) {
    Finding finding = judged.found().finding();
    Ended ended = judged.found().ended();
    List<Finding> one = List.of(finding);
    NextStep.RunCommand audit =
        NextStep.run("audit").with(Flag.TOPIC, topic).withAny(Flag.POLICY, rules.file());
    NextStep.RunCommand next =
        CheckCode.NOT_COPARTITIONED.isAmong(one)
            ? NextStep.run("copartition").on(topic, String.valueOf(finding.subject()))
            : LOAD.stream().anyMatch(code -> code.isAmong(one))
                ? NextStep.run("skew").with(Flag.TOPIC, topic)
                : ReadCode.UNREADABLE.isAmong(one) ? audit : audit.with(Flag.ALL_GROUPS);
    return item(finding, judged.by() != null, ended == null ? null : ended.last(), next);
  }

  public static CheckReport.Item groupItem(String group, Finding finding, boolean accepted) {
    return item(finding, accepted, null, NextStep.run("lag").with(Flag.GROUP, group));
  }

  /** Says what became of the topics and groups that need no attention; empty if there are none. */
  public static String rest(CheckReport report) {
    List<CheckReport.Topic> topics =
        report.topics().stream().filter(topic -> topic.needingAttention().isEmpty()).toList();
    long accepted = topics.stream().filter(CheckReport.Part::hasAccepted).count();
    long unjudged =
        topics.stream()
            .filter(topic -> !topic.hasAccepted() && topic.verdict() == Verdict.INCONCLUSIVE)
            .count();
    long sampled =
        topics.stream()
            .filter(
                topic -> topic.sampled() && !topic.hasAccepted() && topic.verdict() == Verdict.OK)
            .count();
    long groups =
        report.groups().stream().filter(group -> group.needingAttention().isEmpty()).count();
    String other = report.needingAttention().isEmpty() ? "" : "other ";
    String kinds =
        String.join(
            ", ",
            nonZero(
                phrase(topics.size() - accepted - unjudged - sampled, "healthy"),
                phrase(sampled, "healthy in a sample"),
                phrase(accepted, "with accepted findings"),
                phrase(unjudged, "with too few keys to judge")));
    return String.join(
        "; ",
        nonZero(
            topics.isEmpty() ? "" : Words.count(topics.size(), other + "topic") + ": " + kinds,
            groups == 0 ? "" : Words.count(groups, other + "group")));
  }

  /** "murmur2 at 12 partitions". */
  public static String names(List<KnownWriter> writers) {
    return Words.list(
        writers.stream()
            .map(
                writer ->
                    writer.scheme() == null
                        ? "something other than a known scheme"
                        : writer.scheme()
                            + (writer.keyLayout() == null
                                ? ""
                                : " of a part of the key (" + writer.keyLayout() + ")")
                            + " at "
                            + Words.count(requireNonNull(writer.partitions()), "partition"))
            .toList());
  }

  /** What could not be read comes first, since the rest is true only of the other part. */
  static String summary(
      List<CheckReport.Topic> topics, List<CheckReport.Group> groups, List<Finding> notes) {
    List<CheckReport.Part> parts =
        Stream.<CheckReport.Part>concat(topics.stream(), groups.stream()).toList();
    long problems = parts.stream().filter(part -> part.verdict() == Verdict.PROBLEMS).count();
    long unread = topics.stream().filter(CheckReport.Part::isUnreadable).count();
    List<Finding> gaps = notes.stream().filter(ReadCode.UNREADABLE::is).toList();
    boolean lacksGroups = gaps.stream().anyMatch(note -> GROUPS.equals(note.subject()));
    List<String> lacking =
        nonZero(
            unread == 0 ? "" : Words.count(unread, "topic"),
            gaps.stream().anyMatch(note -> JOINS.equals(note.subject())) ? "the joins" : "",
            lacksGroups
                ? "the groups"
                : gaps.stream().anyMatch(note -> !JOINS.equals(note.subject()))
                    ? "the lag on some topics"
                    : "");
    long warned =
        parts.stream()
            .filter(
                part ->
                    part.verdict() != Verdict.PROBLEMS
                        && !part.isUnreadable()
                        && !part.needingAttention().isEmpty())
            .count();
    String kind =
        parts.stream().anyMatch(CheckReport.Part::hasAccepted) ? "new problems" : "problems";
    return "%sChecked %s%s: %s"
        .formatted(
            lacking.isEmpty() ? "" : "Incomplete: could not read " + Words.list(lacking) + ". ",
            Words.count(topics.size() - unread, "topic"),
            lacksGroups ? "" : " and " + Words.count(groups.size(), "group"),
            String.join(
                ", ",
                nonZero(
                    (problems == 0 ? "none" : Words.number(problems)) + " with " + kind,
                    phrase(warned, "with warnings"),
                    phrase(
                        groups.stream()
                            .filter(
                                group ->
                                    group.verdict() == Verdict.INCONCLUSIVE
                                        && group.needingAttention().isEmpty())
                            .count(),
                        "with lag that cannot be judged"),
                    phrase(
                        topics.stream().filter(CheckReport.Topic::sampled).count(),
                        "only sampled"))));
  }

  static Optional<Finding> bounds(List<CheckReport.Topic> topics) {
    long partial = topics.stream().filter(CheckReport.Topic::sampled).count();
    return partial == 0
        ? Optional.empty()
        : Optional.of(
            ReadCode.PARTIAL.info(
                Prose.of(
                    "%s read only in stretches, to keep within the %s that a check reads. That can"
                        + " miss a producer that came and went between them, a rare one, and keys"
                        + " whose two spellings or places are far apart. %s reads everything.",
                    Words.count(partial, "topic", "was", "were"),
                    Words.bytes(ReadBudget.BYTES),
                    Flag.FULL),
                null));
  }

  private static CheckReport.Item item(
      Finding finding, boolean accepted, @Nullable Instant lastSeen, NextStep.RunCommand next) {
    return new CheckReport.Item(
        finding.code(),
        finding.severity(),
        FindingProse.of(finding).message(),
        FindingProse.of(finding).fix(),
        finding.subject(),
        accepted,
        lastSeen,
        finding.severity() == Finding.Severity.INFO ? null : next);
  }

  private static String phrase(long count, String words) {
    return count == 0 ? "" : Words.number(count) + " " + words;
  }

  private static List<String> nonZero(String... phrases) {
    return Stream.of(phrases).filter(phrase -> !phrase.isEmpty()).toList();
  }

  /** Lists what a baseline accepts, a line for each finding. */
  public static List<String> accepted(Baseline baseline) {
    return Stream.concat(
            baseline.topics().stream()
                .flatMap(
                    topic -> topic.findings().stream().map(one -> accepted(topic.topic(), one))),
            baseline.groups().stream()
                .flatMap(
                    group ->
                        group.findings().stream()
                            .map(one -> accepted("group " + group.group(), one))))
        .toList();
  }

  private static String accepted(String name, Accepted finding) {
    // A saved share is rounded up and has a floor, so it may be above the one in the report.
    String size = finding.size().describe();
    return name
        + ": "
        + finding.code()
        + (finding.subject() == null || name.endsWith(" " + finding.subject())
            ? ""
            : " (" + finding.subject() + ")")
        + (finding.overBy() != null
            ? ", which has stopped"
            : size.isEmpty() ? "" : ", at " + size + " or less");
  }
}
