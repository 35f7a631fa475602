package dev.kpart.internal.check;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.policy.PolicyCode;
import dev.kpart.internal.report.ReadCode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sums up a check: what it read, how much needs attention, and what became of the rest. */
public final class CheckSummary {
  /** The subjects of the notes that these parts of a check could not be read. */
  public static final String GROUPS = "groups";

  public static final String JOINS = "joins";

  private CheckSummary() {}

  /** What could not be read comes first, since the rest is true only of the other part. */
  static String of(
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
    long unused = notes.stream().filter(PolicyCode.POLICY_UNUSED::is).count();
    return "%sChecked %s%s: %s%s"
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
                        "only sampled"))),
            unused == 0
                ? ""
                : "; the policy has "
                    + Words.number(unused)
                    + (unused == 1 ? " entry that applies" : " entries that apply")
                    + " to no topic");
  }

  /** Says what became of the topics and groups that need no attention; empty if there are none. */
  static String rest(CheckReport report) {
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

  private static String phrase(long count, String words) {
    return count == 0 ? "" : Words.number(count) + " " + words;
  }

  private static List<String> nonZero(String... phrases) {
    return Stream.of(phrases).filter(phrase -> !phrase.isEmpty()).toList();
  }
}
