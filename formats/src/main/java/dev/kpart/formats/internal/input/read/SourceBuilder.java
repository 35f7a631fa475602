package dev.kpart.formats.internal.input.read;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.report.InputCode;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Source.Column;
import dev.kpart.internal.table.Source.KeyBytes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what an input has and what it has lost, and makes the table's {@link Source} of it. */
public final class SourceBuilder {
  /** The dump that loses nothing. */
  public static final String BETTER_DUMP =
      "Take a dump that keeps every key's exact bytes:\n"
          + "  kcat -b HOST -C -t TOPIC -e -q -J > dump.jsonl";

  /** Below this share, damaged keys cannot sway the verdict on the others. */
  public static final double FEW = 0.01;

  private final ReadCounts seen;
  private final boolean keysAreKnown;
  private final Set<Column> columns = EnumSet.noneOf(Column.class);
  private final List<Finding> notes = new ArrayList<>();
  private boolean printed;
  private boolean mangled;

  /** With {@code keysAreKnown}, the way from a printed key to its bytes is not in doubt. */
  public SourceBuilder(ReadCounts seen, boolean keysAreKnown) {
    this.seen = seen;
    this.keysAreKnown = keysAreKnown;
  }

  public static BadInputException secondTopic(Key first, Key second) {
    return new BadInputException(
        "The dump mixes the topics "
            + first.quoted()
            + " and "
            + second.quoted()
            + ", whose partitions have nothing in common; give kpart the lines of one topic at a"
            + " time.");
  }

  /** Returns a record's topic, if it is the one of the records before it. */
  public static String sameTopic(@Nullable String before, String topic) {
    if (before != null && !before.equals(topic)) {
      throw secondTopic(Key.of(before), Key.of(topic));
    }
    return topic;
  }

  boolean has(Column column) {
    return columns.contains(column);
  }

  /** Returns whether the keys may not be the bytes that were hashed. */
  boolean isPrinted() {
    return printed && !keysAreKnown;
  }

  public void hasPartitions() {
    columns.add(Column.PARTITION);
  }

  /** Adds the offsets, times and values that the records turned out to have. */
  public void hasColumnsSeen() {
    if (!seen.any(Oddity.NO_OFFSET)) {
      columns.add(Column.OFFSET);
    }
    if (seen.count(Oddity.NO_TIME) < seen.records()) {
      columns.add(Column.TIME);
    }
    if (!seen.any(Oddity.NO_VALUE)) {
      columns.add(Column.VALUE);
    }
  }

  public void keysArePrinted() {
    printed = true;
  }

  public void note(Finding finding) {
    notes.add(finding);
  }

  /** Says that the keys cannot be trusted, and why. */
  public void mangled(String cause, CharSequence fix) {
    mangled = true;
    note(
        InputCode.MANGLED_KEYS.warning(
            cause + " So these are not the bytes that were hashed, or may not be.", fix));
  }

  /** Says that some keys may be wrong, or with {@code tooMany} that none can be trusted. */
  public void doubtful(boolean tooMany, String cause, CharSequence fix) {
    if (tooMany) {
      mangled(cause, fix);
    } else {
      note(
          AuditCode.DOUBTFUL_KEYS
              .warning(cause + " Such a key may seem misplaced or split when it is not.", fix)
              .about("bytes"));
    }
  }

  /** Says which text was taken for a null key, if any was. */
  public void maybeNull(String text, CharSequence fix) {
    if (seen.any(Oddity.MAYBE_NULL)) {
      note(
          InputCode.AMBIGUOUS_NULL.info(
              seen.phrase(Oddity.MAYBE_NULL, "record", "has", "have")
                  + " "
                  + text
                  + ", which this input does not tell from no key at all; counted as null.",
              fix));
    }
  }

  /** With {@code replacedInTopic}, keys that hold U+FFFD are known to have been written so. */
  public Source build(String name, @Nullable Integer partitions, boolean replacedInTopic) {
    if (seen.any(Oddity.REPLACED_BYTES) && !replacedInTopic) {
      doubtful(
          seen.share(Oddity.REPLACED_BYTES) >= FEW,
          seen.phrase(Oddity.REPLACED_BYTES, "key", "has", "have")
              + " the character U+FFFD, which StringDeserializer, jq and editors leave in place of"
              + " bytes that are not text.",
          BETTER_DUMP);
    }
    if (seen.any(Oddity.NOT_A_RECORD)) {
      note(
          InputCode.SKIPPED_LINES.info(
              seen.phrase(
                      Oddity.NOT_A_RECORD,
                      "line",
                      "is not a record and was",
                      "are not records and were")
                  + " skipped.",
              null));
    }
    KeyBytes intact = isPrinted() ? KeyBytes.PRINTED : KeyBytes.EXACT;
    return Source.file(name, partitions, columns, mangled ? KeyBytes.MANGLED : intact, notes);
  }
}
