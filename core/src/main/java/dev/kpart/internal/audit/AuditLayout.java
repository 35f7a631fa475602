package dev.kpart.internal.audit;

import static dev.kpart.internal.Words.count;
import static dev.kpart.internal.Words.number;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.order.OrderCode;
import dev.kpart.internal.order.OrderLayout;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.LoadLayout;
import dev.kpart.internal.report.Tone;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays out audits: the verdict, the cause, one example, the fix, and then the lesser findings. */
public final class AuditLayout {
  private static final int MOST_OFFSETS = 24;
  private static final int MOST_OFFSETS_ON_A_PAGE = 200;
  private static final int MOST_ORIGINS = 8;
  private static final int LONGEST_ORIGIN = 38;

  private AuditLayout() {}

  public static Layout of(AuditReport report) {
    return of(report, Map.of());
  }

  /** For several topics, a line each comes first, and a terminal leaves the healthy at that. */
  public static Layout of(AuditReport report, Map<String, ? extends Block.Chart> timelines) {
    List<TopicAudit> topics = report.topics();
    if (topics.size() == 1) {
      return of(topics.get(0), timelines.get(topics.get(0).topic()));
    }
    Layout out = new Layout();
    Layout overview = out.section(count(topics.size(), "topic"), "The worst first.");
    for (TopicAudit topic : topics) {
      Label label = Label.of(topic.verdict());
      overview.labelled(
          label.word(),
          label.tone(),
          topic.topic()
              + ": "
              + topic.summary()
              + causes(topic)
              + (topic.owner() == null ? "" : "; owner " + topic.owner()));
    }
    for (TopicAudit topic : topics) {
      boolean needsAttention =
          topic.verdict() == Verdict.PROBLEMS || AuditReport.isUnreadable(topic);
      add(topic, timelines.get(topic.topic()), needsAttention ? out.blank() : out.onPage());
    }
    return out;
  }

  public static Layout of(TopicAudit topic, Block.@Nullable Chart timeline) {
    Layout out = new Layout();
    add(topic, timeline, out);
    return out;
  }

  private static void add(TopicAudit topic, Block.@Nullable Chart timeline, Layout out) {
    out.headline(Label.of(topic.verdict()), topic.topic(), topic.summary());
    if (!AuditReport.isUnreadable(topic)) {
      extent(topic, out);
    }
    out.labelled("OWNER", topic.owner());
    List<Finding> findings = topic.findings();
    Optional<Finding> cause =
        findings.stream().findFirst().filter(first -> topic.verdict() == Verdict.PROBLEMS);
    Optional<Finding> who = findings.stream().filter(AuditLayout::saysWho).findFirst();
    who.ifPresent(finding -> out.message("WHO", finding));
    cause.ifPresent(finding -> out.message("CAUSE", finding));
    OrderCheck disorder =
        cause.filter(OrderCode.OUT_OF_SEQUENCE::is).isPresent() ? topic.order() : null;
    OrderLayout.add(disorder, out.onPage());
    if (timeline != null) {
      out.add(timeline);
    }
    writers(topic, out);
    origins(topic, out);
    example(topic, out);
    OrderLayout.add(disorder, out.inTerminal());
    cause.ifPresent(finding -> out.fix("FIX", finding));
    who.ifPresent(finding -> out.fix("FIND", finding));
    readers(topic, out);
    findings.stream()
        .skip(cause.isPresent() ? 1 : 0)
        .filter(finding -> !saysWho(finding))
        .forEach(finding -> finding(topic, finding, out));
    if (cause.isPresent()
        && (disorder != null || topic.example() != null || topic.lookalikeKeys() > 0)) {
      out.inTerminal().text(Prose.of("List the keys with %s.", Flag.KEYS_OUT.to("FILE")));
    }
    if (!topic.load().isEmpty()) {
      LoadLayout.add(topic.load(), null, out.onPage().section("Load per partition", null));
    }
  }

  private static boolean saysWho(Finding finding) {
    return OriginCode.TELLTALE.is(finding) || OriginCode.MISPLACING_ORIGIN.is(finding);
  }

  private static String causes(TopicAudit topic) {
    List<String> codes =
        topic.findings().stream()
            .filter(
                finding ->
                    finding.severity() != Finding.Severity.INFO && !AuditReport.isUnreadable(topic))
            .map(Finding::code)
            .distinct()
            .toList();
    return codes.isEmpty() ? "" : " (" + String.join(", ", codes) + ")";
  }

  private static void extent(TopicAudit topic, Layout out) {
    String records = count(topic.records(), "record");
    Integer partitions = topic.partitions();
    String inferred = topic.partitionsInferred() ? "inferred from the keys" : null;
    out.inTerminal()
        .indented(
            Layout.MARGIN,
            (topic.partial() == null
                    ? "read all " + records
                    : "PARTIAL: read " + records + " (" + topic.partial() + ")")
                + (partitions == null
                    ? ""
                    : "; "
                        + count(partitions, "partition")
                        + (inferred == null ? "" : ", " + inferred)));
    out.figure(
            "Records",
            number(topic.records()),
            topic.partial() == null ? "all were read" : "partial: " + topic.partial())
        .figure("Partitions", known(partitions), inferred)
        .figure("Split keys", known(topic.splitKeys()), "of " + number(topic.keys()))
        .figure(
            "Unexplained keys", known(topic.unexplainedKeys()), "placed by no known partitioner");
    OrderCheck order = topic.order();
    if (order != null) {
      out.figure("Records out of order", number(order.outOfOrderRecords()), "by " + order.by());
    }
    if (topic.lookalikeKeys() > 0) {
      out.figure("Keys with several spellings", number(topic.lookalikeKeys()), null);
    }
    if (topic.zombieKeys() > 0) {
      out.figure("Deleted keys that can come back", number(topic.zombieKeys()), null);
    }
  }

  private static String known(@Nullable Number count) {
    return count == null ? "unknown" : number(count.longValue());
  }

  private static void writers(TopicAudit topic, Layout out) {
    List<InferredWriter> writers = topic.writers();
    boolean showCounts =
        writers.stream()
            .anyMatch(writer -> !Objects.equals(writer.partitions(), topic.partitions()));
    List<List<?>> rows = new ArrayList<>();
    Set<Scheme> described = new HashSet<>();
    for (InferredWriter writer : writers) {
      Instant from = writer.from();
      Instant to = writer.to();
      rows.add(
          List.of(
              writer.scheme()
                  + (showCounts ? " at " + writer.partitions() : "")
                  + (writer.tentative() ? "?" : ""),
              count(writer.records(), "record"),
              described.add(writer.scheme()) ? writer.scheme().usedBy() : "",
              count(writer.keys(), "key")
                  + (from == null || to == null
                      ? ""
                      : ", " + Words.time(from) + " to " + Words.time(to))
                  + (writer.tentative() ? "; unsure" : "")
                  + (writer.alsoFits().isEmpty()
                      ? ""
                      : "; also fits " + Words.list(writer.alsoFits()))));
    }
    if (topic.sharedRecords() > 0) {
      rows.add(
          List.of(
              rows.size() == 2 ? "either" : "several",
              count(topic.sharedRecords(), "record"),
              "placed alike by more than one"));
    }
    out.section("Partitioners", null).table("lrwW", rows);
  }

  /** A terminal shows them only where records are misplaced or the user has asked. */
  private static void origins(TopicAudit topic, Layout out) {
    if (topic.origins().isEmpty()) {
      return;
    }
    boolean byProducer = topic.originBy().equals("producer");
    (byProducer && !OriginCode.MISPLACING_ORIGIN.isAmong(topic.findings()) ? out.onPage() : out)
        .blank()
        .section("Producers", "The records by " + topic.originBy() + ", the most misplaced first.")
        .table(
            "wlrrW",
            List.of(
                byProducer ? "producer" : Words.shorten(topic.originBy(), LONGEST_ORIGIN),
                "scheme",
                "records",
                "misplaced",
                "looks like"),
            topic.origins(),
            MOST_ORIGINS,
            origin ->
                List.of(
                    Cell.clipped(
                        Objects.requireNonNullElse(origin.transactionalId(), origin.origin()),
                        LONGEST_ORIGIN),
                    Objects.toString(origin.scheme(), "?") + (origin.fixed() ? ", fixed" : ""),
                    number(origin.records()),
                    number(origin.misplacedRecords()),
                    Objects.toString(origin.clientHint(), "")));
  }

  private static void example(TopicAudit topic, Layout out) {
    TopicAudit.Example example = topic.example();
    if (example == null) {
      return;
    }
    List<String> places = new ArrayList<>();
    for (TopicAudit.Sighting seen : example.sightings()) {
      places.add(
          "p"
              + seen.partition()
              + (seen.offset() == null ? "" : " offset " + seen.offset())
              + (seen.writer() == null ? "" : " (" + seen.writer() + ")"));
    }
    int more = example.partitions() - places.size();
    out.labelled(
        "EXAMPLE",
        Prose.of(
            "%s: %s%s",
            example.key(), String.join(", ", places), more > 0 ? " and " + more + " more" : ""));
  }

  private static void readers(TopicAudit topic, Layout out) {
    List<String> safe =
        topic.safeOffsets().stream()
            .map(one -> "p" + one.partition() + ":" + one.offset())
            .toList();
    if (!safe.isEmpty()) {
      out.inTerminal().labelled("SAFE", "from offset " + Words.list(safe, MOST_OFFSETS));
      out.onPage()
          .section("Safe offsets", "From these offsets on, a partition holds no misplaced record.")
          .line(Words.list(safe, MOST_OFFSETS_ON_A_PAGE));
    }
    Layout groups = out.section("Consumer groups", null);
    for (TopicAudit.Group group : topic.groups()) {
      Tone tone =
          switch (group.state()) {
            case REORDERED -> Tone.BAD;
            case AT_RISK -> Tone.WARN;
            case CLEAR -> Tone.GOOD;
          };
      groups.labelled(
          "GROUP",
          tone,
          Words.escape(group.group())
              + " "
              + group.state().name().replace('_', ' ')
              + ": "
              + group.summary());
      group.examples().forEach(key -> groups.onPage().text(Prose.from(key)));
    }
  }

  private static void finding(TopicAudit topic, Finding finding, Layout out) {
    if (OrderCode.OUT_OF_SEQUENCE.is(finding)) {
      out.message(Label.of(finding.severity()).word(), finding);
      OrderLayout.add(topic.order(), out);
      out.fix("FIX", finding);
    } else {
      out.finding(finding);
    }
  }
}
