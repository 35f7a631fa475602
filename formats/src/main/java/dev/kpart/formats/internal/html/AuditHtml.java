package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Blocks.card;
import static dev.kpart.formats.internal.html.Blocks.figure;
import static dev.kpart.formats.internal.html.Blocks.table;
import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.formats.internal.html.Blocks.Tone;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.origins.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The audit as HTML. */
public final class AuditHtml {
  private static final int MOST_OFFSETS = 200;

  private AuditHtml() {}

  /** Shows every topic in full; several get an overview first. */
  public static Element of(AuditReport report, Map<String, Timeline> timelines) {
    List<TopicAudit> topics = report.topics();
    return el(
        "div",
        topics.size() > 1 ? overview(topics) : null,
        topics.stream().map(topic -> of(topic, timelines.get(topic.topic()))));
  }

  public static Element of(TopicAudit topic, @Nullable Timeline timeline) {
    return el(
        "article",
        Blocks.verdict(
            tone(topic.verdict()),
            label(topic.verdict()),
            capitalized(topic.summary()),
            topic.topic()),
        AuditReport.isUnreadable(topic) ? null : figures(topic),
        Blocks.findings("Findings", topic.findings()),
        timeline == null ? null : TimelineChart.card(timeline),
        topic.writers().isEmpty() ? null : writers(topic),
        topic.origins().isEmpty() ? null : origins(topic),
        example(topic),
        topic.groups().isEmpty() ? null : groups(topic),
        topic.load().isEmpty() ? null : load(topic),
        topic.safeOffsets().isEmpty() ? null : safeOffsets(topic));
  }

  private static Element overview(List<TopicAudit> topics) {
    return el(
        "article",
        card(
            count(topics.size(), "topic"),
            "The worst first.",
            Blocks.wideTable(
                "llw",
                List.of("Verdict", "Topic", "Summary"),
                topics.stream()
                    .map(
                        topic ->
                            List.of(
                                Blocks.badge(tone(topic.verdict()), label(topic.verdict())),
                                topic.topic(),
                                topic.summary())))));
  }

  private static Element origins(TopicAudit topic) {
    return card(
        "Origins",
        "The records by " + topic.originBy() + ", the most misplaced first.",
        Blocks.wideTable(
            "wlrrw",
            List.of("Origin", "Scheme", "Records", "Misplaced", "Looks like"),
            topic.origins().stream()
                .map(
                    origin ->
                        List.of(
                            Words.escape(
                                requireNonNullElse(origin.transactionalId(), origin.origin())),
                            origin.scheme() == null ? "unknown" : origin.scheme().name(),
                            number(origin.records()),
                            number(origin.misplacedRecords()),
                            requireNonNullElse(origin.clientHint(), "")))));
  }

  private static Element figures(TopicAudit topic) {
    Integer partitions = topic.partitions();
    return Blocks.figures(
        figure(
            "Records",
            number(topic.records()),
            topic.partial() == null ? "all were read" : "partial: " + topic.partial()),
        figure(
            "Partitions",
            partitions == null ? "unknown" : number(partitions),
            topic.partitionsInferred() ? "inferred from the keys" : null),
        figure("Split keys", known(topic.splitKeys()), "of " + number(topic.keys())),
        figure("Unexplained keys", known(topic.unexplainedKeys()), "placed by no named writer"),
        topic.lookalikeKeys() == 0
            ? null
            : figure("Lookalike keys", number(topic.lookalikeKeys()), null),
        topic.zombieKeys() == 0 ? null : figure("Zombie keys", number(topic.zombieKeys()), null));
  }

  private static Element writers(TopicAudit topic) {
    List<InferredWriter> writers = topic.writers();
    Optional<Instant> start =
        writers.stream().map(InferredWriter::from).filter(Objects::nonNull).min(naturalOrder());
    Optional<Instant> end =
        writers.stream().map(InferredWriter::to).filter(Objects::nonNull).max(naturalOrder());
    boolean timed = start.isPresent() && end.isPresent();
    Element rows = el("ul.writers");
    for (InferredWriter writer : writers) {
      rows.add(
          el(
              "li",
              el(
                  "p",
                  el("strong", writer.scheme() + " at " + count(writer.partitions(), "partition")),
                  writer.tentative() ? " (tentative) " : " ",
                  el("span.muted", writer.scheme().usedBy())),
              timed ? period(writer, start.get(), end.get()) : null,
              el("p.muted", extent(writer))));
    }
    return card(
        timed ? "Writers over time" : "Writers",
        (timed
                ? "Each bar runs from a writer's first record to its last."
                : "The source has no timestamps.")
            + (topic.sharedRecords() == 0
                ? ""
                : " Not counted: "
                    + count(topic.sharedRecords(), "record")
                    + " that several writers place alike."),
        rows,
        timed ? Charts.axis(Words.time(start.get()), Words.time(end.get())) : null);
  }

  private static @Nullable Element period(InferredWriter writer, Instant start, Instant end) {
    Instant from = writer.from();
    Instant to = writer.to();
    if (from == null || to == null) {
      return null;
    }
    double whole = (double) Math.max(1, Duration.between(start, end).toMillis());
    // A writer seen at one instant still needs a bar that shows.
    double length = Math.max(whole / 200, (double) Duration.between(from, to).toMillis());
    double left = Math.min(whole - length, (double) Duration.between(start, from).toMillis());
    return Charts.span(left, left + length, whole);
  }

  private static String extent(InferredWriter writer) {
    Instant from = writer.from();
    Instant to = writer.to();
    return count(writer.records(), "record")
        + " of "
        + count(writer.keys(), "key")
        + (from == null || to == null ? "" : ", " + Words.time(from) + " to " + Words.time(to))
        + (writer.alsoFits().isEmpty() ? "" : "; also fits " + Words.list(writer.alsoFits()));
  }

  private static @Nullable Element example(TopicAudit topic) {
    TopicAudit.Example example = topic.example();
    if (example == null) {
      return null;
    }
    return card(
        "One split key",
        null,
        el(
            "p.caption",
            Blocks.key(example.key()),
            " is in " + count(example.partitions(), "partition") + "."),
        table(
            "llrr",
            List.of("On", "Placed by", "First offset", "Records"),
            example.sightings().stream()
                .map(
                    seen ->
                        List.of(
                            Charts.partition(seen.partition()),
                            Objects.requireNonNullElse(seen.writer(), "no named writer"),
                            Objects.toString(seen.offset(), "unknown"),
                            number(seen.records())))));
  }

  private static Element groups(TopicAudit topic) {
    return card(
        "Consumer groups",
        null,
        Blocks.wideTable(
            "llww",
            List.of("State", "Group", "Why", "Example keys"),
            topic.groups().stream()
                .map(
                    group ->
                        List.of(
                            switch (group.state()) {
                              case REORDERED -> Blocks.badge(Tone.BAD, "Reordered");
                              case AT_RISK -> Blocks.badge(Tone.WARN, "At risk");
                              case CLEAR -> Blocks.badge(Tone.GOOD, "Clear");
                            },
                            group.group(),
                            group.summary(),
                            group.examples().stream().map(key -> el("div", Blocks.key(key)))))));
  }

  private static Element load(TopicAudit topic) {

    return card("Load per partition", "The line marks the ideal.", Charts.load(topic.load(), null));
  }

  private static Element safeOffsets(TopicAudit topic) {
    List<String> offsets =
        topic.safeOffsets().stream()
            .map(safe -> "p" + safe.partition() + ":" + safe.offset())
            .toList();
    return card(
        "Safe offsets",
        "From these offsets on, a partition holds no misplaced record.",
        el("p", el("code", Words.list(offsets, MOST_OFFSETS))));
  }

  private static String capitalized(String sentence) {
    return Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1);
  }

  private static String known(@Nullable Long count) {
    return count == null ? "unknown" : number(count);
  }

  public static Tone tone(Verdict verdict) {
    return switch (verdict) {
      case PROBLEMS -> Tone.BAD;
      case INCONCLUSIVE -> Tone.WARN;
      case OK -> Tone.GOOD;
    };
  }

  public static String label(Verdict verdict) {
    return switch (verdict) {
      case PROBLEMS -> "Problems";
      case INCONCLUSIVE -> "Inconclusive";
      case OK -> "OK";
    };
  }
}
