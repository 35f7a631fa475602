package dev.kpart.formats.internal.text;

import dev.kpart.Key;
import dev.kpart.formats.internal.text.Page.Tone;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Header;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One key's history as text. */
public final class FindText {

  private static final Pattern LINE = Pattern.compile(".{1,70}");
  private static final int SHOWN_CHARACTERS = 280;
  private static final int SHOWN_SPELLINGS = 12;

  private FindText() {}

  public static void print(FindReport report, Page page) {
    String subject =
        (report.key() == null ? "" : " of key " + report.key())
            + (report.where().isEmpty()
                ? ""
                : " with " + Words.escape(String.join(" and ", report.where())))
            + " in "
            + searched(report);
    if (report.matched() == 0) {
      page.labelled("NONE", Tone.WARN, "found no record" + subject);
    } else {
      page.labelled(
          "FOUND",
          readsAll(report) ? Tone.GOOD : Tone.WARN,
          Words.count(report.matched(), "record") + subject);
    }
    List<Spelling> spellings = report.spellings();
    boolean inexact = spellings.stream().anyMatch(spelling -> spelling.match() != Match.EXACT);
    if (inexact || spellings.size() > 1) {
      spellings(spellings, page);
    }
    report.findings().forEach(page::finding);
    if (report.matched() > 0) {
      page.blank();
      report.records().forEach(record -> record(record, inexact || report.key() == null, page));
      page.blank();
    }
    if (report.records().stream().anyMatch(record -> Boolean.TRUE.equals(record.misplaced()))) {
      page.text("MISPLACED means not where " + report.expected() + " now puts the key.");
    }
    page.text(coverage(report));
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
  public static String coverage(FindReport report) {
    List<Integer> read = report.partitionsRead();
    boolean all = readsAll(report);
    return "Read "
        + read.size()
        + " of "
        + Words.count(report.partitions(), "partition")
        + (all ? "" : ": " + Words.list(read.stream().map(p -> "p" + p).toList(), 12))
        + ". "
        + report.basis()
        + (report.exhaustive()
            ? ""
            : ReadCode.OPEN_TRANSACTION.isAmong(report.findings())
                ? " Records behind the open transaction were not searched."
                : all
                    ? " --all-partitions also matches other letter case and spacing."
                    : " A writer or spelling that it lacks would be missed: leave out"
                        + " --likely-partitions to read them all.");
  }

  private static void spellings(List<Spelling> spellings, Page page) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("key", "partition", "records", ""));
    for (Spelling spelling : spellings.subList(0, Math.min(SHOWN_SPELLINGS, spellings.size()))) {
      rows.add(
          List.of(
              spelling.key().toString(40),
              "p" + spelling.partition(),
              Words.number(spelling.records()),
              spelling.schemaId() != null
                  ? "schema " + spelling.schemaId()
                  : kind(spelling.match())));
    }
    page.table("llrl", rows);
    if (spellings.size() > SHOWN_SPELLINGS) {
      page.indented(2, "and " + (spellings.size() - SHOWN_SPELLINGS) + " more");
    }
  }

  private static String kind(Match match) {
    return switch (match) {
      case EXACT -> "";
      case ENCODING -> "other encoding";
      case CASE_OR_SPACES -> "case or spaces";
      case WINDOW -> "with a window";
    };
  }

  private static void record(Found record, boolean withKey, Page page) {
    page.line(
        (record.time() == null ? "no timestamp" : Words.exactTime(record.time()))
            + "  p"
            + record.partition()
            + " offset "
            + record.offset()
            + (record.producerId() == null ? "" : "  producer " + record.producerId())
            + (Boolean.TRUE.equals(record.misplaced()) ? "  MISPLACED" : ""));
    if (withKey) {
      field("key", record.key() == null ? "(null)" : record.key().toString(), page);
    }
    record.headers().forEach(header -> field("header", header(header), page));
    field("value", value(record), page);
  }

  /** Hides a value whose name suggests a secret. */
  public static String header(Header header) {
    boolean secret = new HeaderField(Key.of(header.key())).isSecret();
    return Words.escape(header.key())
        + "="
        + (secret ? HeaderField.HIDDEN : shown(header.valueHex()));
  }

  public static String value(Found record) {
    return record.value() == null ? "(null: a tombstone)" : shown(record.valueHex());
  }

  private static void field(String name, String text, Page page) {
    List<String> lines = LINE.matcher(text).results().map(line -> line.group()).toList();
    for (int i = 0; i < lines.size(); i++) {
      page.line(String.format("  %-7s %s", i == 0 ? name : "", lines.get(i)));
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
            : " (" + Words.bytes(bytes.length) + "; whole in --format json)");
  }
}
