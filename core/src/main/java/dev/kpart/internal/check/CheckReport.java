package dev.kpart.internal.check;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.Finding.Severity;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.writers.KnownWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A check of a cluster's topics and groups, each list with the worst first.
 *
 * @param verdict {@code problems} if an error is not accepted, and {@code inconclusive} if
 *     something was not read or no topic could be judged
 * @param topics every topic, the worst first
 * @param groups every group that reads one of them, the worst first
 * @param findings what concerns no one topic or group
 */
public record CheckReport(
    Verdict verdict,
    String summary,
    List<Topic> topics,
    List<Group> groups,
    List<Finding> findings) {
  /**
   * A finding, held against the baseline.
   *
   * @param code a stable name for scripts
   * @param severity how much it matters
   * @param message what was seen
   * @param fix what to do about it
   * @param subject what it is about; null where the code alone tells
   * @param accepted whether the baseline accepts it
   * @param lastSeen if its cause has stopped, the time of the last record of it that was read
   * @param next the command that tells more; null for a remark
   */
  public record Item(
      String code,
      Severity severity,
      Prose message,
      @Nullable Prose fix,
      @Nullable String subject,
      boolean accepted,
      @Nullable Instant lastSeen,
      NextStep.@Nullable RunCommand next) {
    static Item of(Measured found, boolean accepted, NextStep.RunCommand next) {
      Finding finding = found.finding();
      FindingProse prose = FindingProse.of(finding);
      return new Item(
          finding.code(),
          finding.severity(),
          prose.message(),
          prose.fix(),
          finding.subject(),
          accepted,
          found.ended() == null ? null : found.ended().last(),
          finding.severity() == Severity.INFO ? null : next);
    }

    public boolean needsAttention() {
      return !accepted && severity != Severity.INFO;
    }
  }

  /** A topic or a group. */
  public sealed interface Part {
    String name();

    Verdict verdict();

    List<Item> findings();

    default List<Item> needingAttention() {
      return findings().stream().filter(Item::needsAttention).toList();
    }

    /** Returns the codes of the findings that need attention, each once. */
    default List<String> newCodes() {
      return needingAttention().stream().map(Item::code).distinct().toList();
    }

    default List<String> acceptedCodes() {
      return findings().stream().filter(Item::accepted).map(Item::code).distinct().toList();
    }

    default boolean hasOngoingProblem() {
      return needingAttention().stream()
          .anyMatch(item -> item.severity == Severity.ERROR && item.lastSeen == null);
    }

    default boolean hasAccepted() {
      return findings().stream().anyMatch(Item::accepted);
    }

    default boolean isUnreadable() {
      return findings().stream().anyMatch(item -> item.code.equals(ReadCode.UNREADABLE.code()));
    }
  }

  /**
   * One topic. The counts are of what was read.
   *
   * @param verdict the answer in one word; accepted errors leave it {@code ok}
   * @param partitions the partition count
   * @param partial which part was read; null for all of it
   * @param sampled whether it was too large to be read whole
   * @param records the records that were read
   * @param keys their distinct keys
   * @param splitKeys those in two or more partitions
   * @param writers the partitioners in use now; empty if they cannot be told
   */
  public record Topic(
      String topic,
      @Nullable String owner,
      Verdict verdict,
      String summary,
      @Nullable Integer partitions,
      @Nullable String partial,
      boolean sampled,
      long records,
      long keys,
      @Nullable Long splitKeys,
      List<KnownWriter> writers,
      List<Item> findings)
      implements Part {
    static Topic of(
        TopicAudit audit,
        @Nullable CheckFacts facts,
        @Nullable String owner,
        String summary,
        List<Item> findings) {
      boolean sampled = facts != null && facts.sampled();
      Verdict otherwise =
          audit.verdict() == Verdict.INCONCLUSIVE ? Verdict.INCONCLUSIVE : Verdict.OK;
      return new Topic(
          audit.topic(),
          owner,
          hasProblem(findings) ? Verdict.PROBLEMS : otherwise,
          (sampled ? "in a sample of " + Words.count(audit.records(), "record") + ", " : "")
              + summary,
          audit.partitions(),
          audit.partial(),
          sampled,
          audit.records(),
          audit.keys(),
          audit.splitKeys(),
          facts == null ? List.of() : facts.writers(),
          newAndSeriousFirst(findings));
    }

    @Override
    public String name() {
      return topic;
    }
  }

  /**
   * One group. It is OK only if it keeps up, or the baseline accepts what is wrong with it.
   *
   * @param cause why it is behind
   * @param lag the offsets that are not yet committed
   */
  public record Group(
      String group, Verdict verdict, LagReport.Cause cause, long lag, List<Item> findings)
      implements Part {
    public static Group of(LagReport seen, List<Item> findings) {
      boolean excused =
          findings.stream().anyMatch(Item::accepted)
              && findings.stream().noneMatch(Item::needsAttention);
      Verdict otherwise =
          seen.verdict() == Verdict.OK || excused ? Verdict.OK : Verdict.INCONCLUSIVE;
      return new Group(
          seen.group(),
          hasProblem(findings) ? Verdict.PROBLEMS : otherwise,
          seen.cause(),
          seen.lag(),
          newAndSeriousFirst(findings));
    }

    @Override
    public String name() {
      return group;
    }
  }

  /** Problems that go on, those that are over, the unread, warnings, the unsure, and the rest. */
  private static final Comparator<Part> WORST_FIRST =
      Comparator.<Part, Boolean>comparing(part -> part.verdict() != Verdict.PROBLEMS)
          .thenComparing(part -> !part.hasOngoingProblem())
          .thenComparing(part -> !part.isUnreadable())
          .thenComparing(part -> part.needingAttention().isEmpty())
          .thenComparing(part -> part.verdict() == Verdict.OK)
          .thenComparing(part -> !(part instanceof Topic topic && topic.sampled))
          .thenComparingLong(
              part ->
                  part.verdict() == Verdict.PROBLEMS && part instanceof Topic topic
                      ? -requireNonNullElse(topic.splitKeys, 0L)
                      : 0)
          .thenComparing(Part::name);

  public static CheckReport of(List<Topic> topics, List<Group> groups, List<Finding> findings) {
    List<Part> parts = Stream.<Part>concat(topics.stream(), groups.stream()).toList();
    boolean isIncomplete =
        ReadCode.UNREADABLE.isAmong(findings) || parts.stream().anyMatch(Part::isUnreadable);
    Verdict verdict =
        parts.stream().anyMatch(part -> part.verdict() == Verdict.PROBLEMS)
            ? Verdict.PROBLEMS
            : isIncomplete || topics.stream().noneMatch(topic -> topic.verdict == Verdict.OK)
                ? Verdict.INCONCLUSIVE
                : Verdict.OK;
    return new CheckReport(
        verdict,
        CheckSummary.of(topics, groups, findings),
        topics.stream().sorted(WORST_FIRST).toList(),
        groups.stream().sorted(WORST_FIRST).toList(),
        Stream.concat(findings.stream(), CheckSummary.bounds(topics).stream())
            .sorted(Comparator.comparing(Finding::severity))
            .toList());
  }

  /** Returns the topics and groups with a new error or warning, the worst first. */
  public List<Part> needingAttention() {
    return Stream.<Part>concat(topics.stream(), groups.stream())
        .filter(part -> !part.needingAttention().isEmpty())
        .sorted(WORST_FIRST)
        .toList();
  }

  /** Returns whether a topic, or the groups, could not be read. */
  public boolean isIncomplete() {
    return ReadCode.UNREADABLE.isAmong(findings) || topics.stream().anyMatch(Part::isUnreadable);
  }

  private static boolean hasProblem(List<Item> findings) {
    return findings.stream().anyMatch(item -> !item.accepted && item.severity == Severity.ERROR);
  }

  private static List<Item> newAndSeriousFirst(List<Item> findings) {
    return findings.stream()
        .sorted(
            Comparator.<Item, Boolean>comparing(item -> !item.needsAttention())
                .thenComparing(Item::severity))
        .toList();
  }
}
