package dev.kpart.internal.origins;

import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.audit.LoadFacts;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.TraceFields;
import dev.kpart.internal.records.ValueSchemaId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks for a header's value, or a value's schema id, that marks the misplaced records. */
final class Telltales {
  private static final int MOST_FIELDS = 64;

  /** A field with more values names a request or an entity, and not a service. */
  private static final int MOST_VALUES = 256;

  private static final int FEW_VALUES = 8;
  private static final int FEWEST_KEYS_AMONG_MANY_VALUES = 3;
  private static final int FEWEST_RIGHT_RECORDS_BESIDE = 10;

  private static final Pattern SERVICE_NAME =
      Pattern.compile("(?i)service|app|client|producer|source|origin");

  /** A field's value, and the records that have it. */
  record Candidate(RecordField field, Key value, OriginTally tally) {}

  private final OriginTally all = new OriginTally();

  /** A field with more than the most values keeps just one more than that, as a mark. */
  private final Map<RecordField, Map<Key, OriginTally>> fields = new HashMap<>();

  private final Set<Key> namesOfRecord = new HashSet<>();

  void add(RecordView record, Judge.Judgement judgement) {
    all.add(record, judgement);
    List<RecordView.Header> headers = record.headers();
    namesOfRecord.clear();
    // Backwards, since the last header of a name is the one that counts.
    for (int i = headers.size() - 1; i >= 0; i--) {
      RecordView.Header header = headers.get(i);
      if (namesOfRecord.add(header.name()) && header.name().length() <= OriginPass.LONGEST_VALUE) {
        add(new HeaderField(header.name()), header.value(), record, judgement);
      }
    }
    add(ValueSchemaId.FIELD, ValueSchemaId.FIELD.of(record), record, judgement);
  }

  void merge(Telltales other) {
    all.merge(other.all);
    other.fields.forEach(
        (field, values) ->
            values.forEach(
                (value, tally) ->
                    fields
                        .computeIfAbsent(field, unused -> new HashMap<>())
                        .merge(value, tally, OriginTally::merge)));
  }

  /** Returns the most telling value that every misplaced record has, if there is one. */
  Optional<Candidate> best(Judge judge, int partitions) {
    return fields.entrySet().stream()
        .filter(
            field ->
                field.getValue().size() <= MOST_VALUES
                    && !TraceFields.isName(field.getKey().label()))
        .flatMap(
            field ->
                field.getValue().entrySet().stream()
                    .filter(
                        value ->
                            isSharedByAServicesRecords(
                                value.getKey(), value.getValue(), field.getValue().size()))
                    .map(value -> new Candidate(field.getKey(), value.getKey(), value.getValue())))
        .filter(candidate -> marksThePlacement(candidate.tally, judge, partitions))
        .min(
            Comparator.<Candidate>comparingLong(
                    candidate -> candidate.tally.surelyRightDuringMisplacing)
                .thenComparing(candidate -> candidate.field.isSecret())
                .thenComparing(candidate -> !SERVICE_NAME.matcher(candidate.field.label()).find())
                .thenComparingLong(candidate -> candidate.tally.surelyRight)
                .thenComparing(candidate -> candidate.field.label()));
  }

  private void add(
      RecordField field, @Nullable Key value, RecordView record, Judge.Judgement judgement) {
    if (value == null || (fields.size() == MOST_FIELDS && !fields.containsKey(field))) {
      return;
    }
    Map<Key, OriginTally> values = fields.computeIfAbsent(field, unused -> new HashMap<>());
    if (values.size() <= MOST_VALUES && value.length() <= OriginPass.LONGEST_VALUE) {
      values.computeIfAbsent(value, unused -> new OriginTally()).add(record, judgement);
    }
  }

  private boolean isSharedByAServicesRecords(Key value, OriginTally tally, int valuesOfField) {
    // Eight bytes that are not text are a time or an id in binary.
    boolean isTraceOrTime =
        Utf8.isText(value) ? TraceFields.isValue(value) : value.length() == Long.BYTES;
    return tally.misplaced > 0
        && tally.misplaced == all.misplaced
        && !isTraceOrTime
        && (valuesOfField <= FEW_VALUES || tally.keys() >= FEWEST_KEYS_AMONG_MANY_VALUES);
  }

  /**
   * Its other records must fit the same wrong placement. They need not after a fix, nor before a
   * deploy if the value told wrong records from right ones in the time between.
   */
  private boolean marksThePlacement(OriginTally tally, Judge judge, int partitions) {
    boolean isExplained =
        judge.fitting(tally.misfitsOfMisplaced).stream().anyMatch(Judge.Placement::seen);
    LongPredicate mayBeLuck =
        right ->
            right == 0
                || (!isExplained
                    && right < all.surelyRight
                    && LoadFacts.isLuck(right, right + tally.misplaced, partitions));
    boolean onlyRightSince =
        tally.lastMisplaced >= 0
            && tally.firstSurelyRight > tally.lastMisplaced
            && all.surelyRight - tally.surelyRight >= FEWEST_RIGHT_RECORDS_BESIDE;
    return mayBeLuck.test(tally.surelyRight)
        || onlyRightSince
        || (mayBeLuck.test(tally.surelyRightDuringMisplacing)
            && all.surelyRightDuringMisplacing - tally.surelyRightDuringMisplacing
                >= FEWEST_RIGHT_RECORDS_BESIDE);
  }
}
