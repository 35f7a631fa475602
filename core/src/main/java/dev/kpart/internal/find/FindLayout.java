package dev.kpart.internal.find;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Header;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import dev.kpart.internal.order.OrderLayout;
import dev.kpart.internal.origins.Timeline;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.report.Tone;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out one key's history. */
public final class FindLayout {

  private static final Pattern LINE = Pattern.compile(".{1,70}");
  private static final int SHOWN_CHARACTERS = 280;
  private static final int SHOWN_SPELLINGS = 12;

  private FindLayout() {}

  public static Layout of(FindReport report) {
    return add(report, new Layout());
  }

  /** A topic without a match is shown only if there is a doubt about that. */
  public static Layout ofTopics(TopicsSearched found) {
    List<FindReport> matching = found.topics().stream().filter(one -> one.matched() > 0).toList();
    List<FindReport> doubtful =
        found.topics().stream().filter(one -> one.matched() == 0 && !isWhole(one)).toList();
    boolean isSure =
        found.findings().isEmpty() && found.topics().stream().allMatch(FindLayout::isWhole);
    Layout out =
        new Layout()
            .headline(
                new Label(
                    matching.isEmpty() ? "NONE" : "FOUND",
                    isSure && !matching.isEmpty() ? Tone.GOOD : Tone.WARN),
                "",
                (matching.isEmpty()
                        ? "found no record in"
                        : Words.count(found.matched(), "record") + " in " + matching.size() + " of")
                    + " the "
                    + Words.count(found.topics().size(), "topic")
                    + " searched"
                    + (found.findings().isEmpty()
                        ? ""
                        : "; " + found.findings().size() + " more could not be read"));
    out.section("Topics", null)
        .table(
            "lr",
            matching.stream()
                .map(one -> List.of(one.topic(), Words.count(one.matched(), "record")))
                .toList());
    found.findings().forEach(out::finding);
    Stream.concat(matching.stream(), doubtful.stream()).forEach(one -> add(one, out.blank()));
    return out;
  }

  private static boolean isWhole(FindReport report) {
    return readsAll(report)
        && report.partial() == null
        && report.findings().stream()
            .allMatch(finding -> finding.severity() == Finding.Severity.INFO);
  }

  private static Layout add(FindReport report, Layout out) {
    String subject =
        (report.key() == null ? "" : " of key " + report.key())
            + (report.where().isEmpty()
                ? ""
                : " with " + Words.escape(String.join(" and ", report.where())))
            + " in "
            + searched(report);
    if (report.matched() == 0) {
      out.headline(new Label("NONE", Tone.WARN), "", "found no record" + subject);
    } else {
      long late = report.order().repeatedRecords() == null ? 0 : report.order().outOfOrderRecords();
      out.headline(
          new Label("FOUND", late > 0 ? Tone.BAD : isWhole(report) ? Tone.GOOD : Tone.WARN),
          "",
          Words.count(report.matched(), "record")
              + subject
              + (late == 0
                  ? ""
                  : "; "
                      + Words.number(late)
                      + " out of order by "
                      + Words.escape(report.order().by())));
    }
    List<Spelling> spellings = report.spellings();
    boolean inexact = spellings.stream().anyMatch(spelling -> spelling.match() != Match.EXACT);
    if (inexact || spellings.size() > 1) {
      spellings(spellings, out.section("Spellings", null));
    }
    report.findings().forEach(out::finding);
    if (report.matched() > 0) {
      path(report, out);
      OrderLayout.add(report.order(), out.onPage());
    }
    Layout records = out.section("Records", null);
    if (report.matched() > 0) {
      boolean withKey = inexact || report.key() == null;
      Layout lines = records.inTerminal().blank();
      report.records().forEach(record -> record(record, withKey, lines));
      records
          .blank()
          .onPage()
          .table(
              "llrlw",
              List.of("time", "on", "offset", "producer", "record"),
              report.records().stream().map(record -> row(record, withKey)).toList());
    }
    if (report.records().stream().anyMatch(record -> Boolean.TRUE.equals(record.misplaced()))) {
      records.text("MISPLACED means not where " + report.expected() + " now puts the key.");
    }
    records.text(coverage(report));
    return out;
  }

  /** The topic, or the part of it that was read. */
  private static String searched(FindReport report) {
    return (readsAll(report)
            ? ""
            : report.partitionsRead().size() + " of the " + report.partitions() + " partitions of ")
        + report.topic()
        + (report.partial() == null ? "" : " (" + report.partial() + ")");
  }

  private static boolean readsAll(FindReport report) {
    return report.partitionsRead().size() == report.partitions();
  }

  /** Which partitions were read, why those, and how to look further. */
  public static Prose coverage(FindReport report) {
    List<Integer> read = report.partitionsRead();
    boolean all = readsAll(report);
    return Prose.of(
        "%s%s",
        "Read "
            + read.size()
            + " of "
            + Words.count(report.partitions(), "partition")
            + (all ? "" : ": " + Words.partitions(read, 12))
            + ". "
            + report.basis(),
        report.exhaustive()
            ? ""
            : ReadCode.OPEN_TRANSACTION.isAmong(report.findings())
                ? " Records behind the open transaction were not searched."
                : all
                    ? Prose.of(
                        " %s also matches other letter case and spacing.", Flag.ALL_PARTITIONS)
                    : Prose.of(
                        " A producer or spelling that it lacks would be missed: %s to read them"
                            + " all.",
                        Flag.LIKELY_PARTITIONS.without("leave out")));
  }

  private static void spellings(List<Spelling> spellings, Layout out) {
    out.table(
        "wlrl",
        List.of("key", "partition", "records", ""),
        spellings,
        SHOWN_SPELLINGS,
        spelling ->
            List.of(
                Cell.clipped(spelling.key(), 40),
                Cell.partition(spelling.partition()),
                Words.number(spelling.records()),
                spelling.schemaId() != null
                    ? "schema " + spelling.schemaId()
                    : kind(spelling.match())));
  }

  private static String kind(Match match) {
    return switch (match) {
      case EXACT -> "";
      case ENCODING -> "other encoding";
      case CASE_OR_SPACES -> "case or spaces";
      case WINDOW -> "with a window";
    };
  }

  private static void path(FindReport report, Layout out) {
    List<Found> timed =
        report.records().stream().filter(record -> record.timestamp() >= 0).toList();
    if (!timed.isEmpty()) {
      Timeline empty =
          Timeline.empty(
              timed.get(0).timestamp(),
              timed.get(timed.size() - 1).timestamp(),
              report.partitions());
      out.add(
          empty.following(
              timed.stream()
                  .map(record -> empty.cell(record.partition(), record.timestamp()))
                  .distinct()
                  .toList()));
    }
  }

  private static String time(Found record) {
    return record.time() == null ? "no timestamp" : Words.exactTime(record.time());
  }

  private static List<?> row(Found record, boolean withKey) {
    return List.of(
        time(record),
        Stream.concat(
                Stream.of(Cell.partition(record.partition())),
                marks(record).map(mark -> List.of(" ", new Label(mark, Tone.BAD))))
            .toList(),
        record.offset(),
        Objects.toString(record.producerId(), ""),
        Prose.from(
            (withKey ? "key " + Objects.toString(record.key(), "(null)") + "\n" : "")
                + "  "
                + value(record)
                + record.headers().stream()
                    .map(header -> "\n" + header(header))
                    .collect(Collectors.joining())));
  }

  private static void record(Found record, boolean withKey, Layout out) {
    out.line(
        time(record)
            + "  p"
            + record.partition()
            + " offset "
            + record.offset()
            + (record.producerId() == null ? "" : "  producer " + record.producerId())
            + marks(record).map(mark -> "  " + mark).collect(Collectors.joining()));
    if (record.sequence() != null) {
      field("number", record.sequence(), out);
    }
    if (withKey) {
      field("key", Objects.toString(record.key(), "(null)"), out);
    }
    record.headers().forEach(header -> field("header", header(header), out));
    field("value", value(record), out);
  }

  /** Hides a value whose name suggests a secret. */
  private static String header(Header header) {
    boolean secret = new HeaderField(Key.of(header.key())).isSecret();
    return Words.escape(header.key())
        + "="
        + (secret ? HeaderField.HIDDEN : shown(header.valueHex()));
  }

  private static String value(Found record) {
    return record.value() == null ? "(null: a tombstone)" : shown(record.valueHex());
  }

  private static void field(String name, String text, Layout out) {
    List<String> lines = LINE.matcher(text).results().map(line -> line.group()).toList();
    for (int i = 0; i < lines.size(); i++) {
      out.line(String.format("  %-7s %s", i == 0 ? name : "", lines.get(i)));
    }
  }

  private static String shown(@Nullable String hex) {
    if (hex == null || hex.isEmpty()) {
      return hex == null ? "(null)" : "(empty)";
    }
    byte[] bytes = HexFormat.of().parseHex(hex);
    String text = Utf8.isText(bytes, 0, bytes.length) ? Key.of(bytes).text() : "0x" + hex;
    String shortened = Words.shorten(text, SHOWN_CHARACTERS);
    return Words.escape(shortened)
        + (shortened.equals(text)
            ? ""
            : " (" + Words.bytes(bytes.length) + "; whole in the JSON report)");
  }

  private static Stream<String> marks(Found record) {
    return Stream.of(
            Boolean.TRUE.equals(record.misplaced()) ? "MISPLACED" : "",
            Objects.toString(OrderLayout.label(record.order()), ""))
        .filter(mark -> !mark.isEmpty());
  }
}
