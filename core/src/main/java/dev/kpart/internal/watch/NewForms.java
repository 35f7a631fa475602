package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.keys.FormCount;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells when keys come in a form that the topic did not have, or not at all. That shows in any key,
 * so no key needs to come twice.
 */
final class NewForms {
  private static final int RECORDS_TO_LEARN_FROM = 100;
  private static final int FEWEST_KEYS = 3;
  private static final int MOST_KEPT = 16;
  private static final int MOST_KINDS = 64;
  private static final int MOST_DECODED_IN_A_WINDOW = 10_000;
  private static final int FEWEST_RECORDS_OF_A_WINDOW = 30;

  /** The time that a key gets to show in both spellings, which makes the better alarm. */
  private static final long GRACE_MILLIS = 2_000;

  private record Kind(KeyForm form, @Nullable SchemaId id) {}

  private record Arrivals(long since, Recurrence recurrence, Map<Key, KeptRecord> records) {}

  private final WatchSettings settings;
  private final SampledKeys sample;
  private final FormCount learned = new FormCount();
  private final Set<KeyForm> usual = EnumSet.noneOf(KeyForm.class);
  private final SortedSet<SchemaId> usualIds = new TreeSet<>();

  /** The outlines of keys that were found usual. Others like them need not be decoded. */
  private final BitSet usualOutlines = new BitSet();

  private final Map<Kind, Arrivals> arrivals = new LinkedHashMap<>();
  private final List<KeptRecord> unkeyedRecords = new ArrayList<>();
  private final Recurrence unkeyedRecurrence;
  private @Nullable Finding unkeyedAlarm;
  private boolean hadOnlyKeys;
  private int toLearn = RECORDS_TO_LEARN_FROM;

  // In this window:
  private int decoded;
  private long keyed;
  private long unkeyed;

  NewForms(WatchSettings settings, SampledKeys sample) {
    this.settings = settings;
    this.sample = sample;
    unkeyedRecurrence = settings.newRecurrence();
  }

  void learn(RecordView record) {
    toLearn--;
    List<KeyForm> readings = FormCount.readings(record.key(), sample.decoder());
    learned.add(readings, 1);
    // Even a rare form is no news, unless a baseline says so.
    usual.add(readings.get(0));
    SchemaId id = prefix(record);
    if (id != null && readings.get(0) == KeyForm.WIRE_FORMAT && usualIds.size() < MOST_KINDS) {
      usualIds.add(id);
    }
  }

  /** With too few records so far and nothing to go by, it learns on from those that arrive. */
  void endLearning() {
    Baseline.Topic before = settings.before();
    if (!learned.usual().isEmpty() || !before.keyForms().isEmpty()) {
      toLearn = Integer.MIN_VALUE;
      usual.removeAll(learned.beyond(before.keyForms()));
      usual.addAll(before.keyForms());
      hadOnlyKeys =
          before.hadKeys() ? before.hadOnlyKeys() : !learned.usual().contains(KeyForm.NONE);
    } else {
      hadOnlyKeys = before.hadOnlyKeys();
    }
  }

  void add(RecordView record, long now) {
    if (record.keyLength < 0) {
      if (unkeyed++ < MOST_KEPT && unkeyedRecords.size() < MOST_KEPT) {
        unkeyedRecords.add(KeptRecord.of(record, now));
      }
    } else {
      keyed++;
    }
    if (toLearn > 0) {
      learn(record);
      if (toLearn == 0) {
        endLearning();
      }
    } else if (record.keyLength > 0 && record.keyLength <= KeptRecord.LONGEST_KEY) {
      int outline = outline(record);
      if (!usualOutlines.get(outline) && decoded++ < MOST_DECODED_IN_A_WINDOW) {
        judge(record, outline, now);
      }
    }
  }

  void endWindow(long now) {
    decoded = 0;
    if (keyed + unkeyed < FEWEST_RECORDS_OF_A_WINDOW) {
      return;
    }
    if (hadOnlyKeys && FormCount.isChange(unkeyed, keyed + unkeyed)) {
      unkeyedRecurrence.seen(now);
      if (unkeyedAlarm == null) {
        unkeyedAlarm =
            WatchWording.unkeyed(
                (double) unkeyed / (keyed + unkeyed), Suspect.of(unkeyedRecords, sample.latest()));
      }
    } else if (FormCount.isChange(
        FEWEST_RECORDS_OF_A_WINDOW * unkeyed, FEWEST_RECORDS_OF_A_WINDOW * (keyed + unkeyed))) {
      // The share is large, but there are too few to be sure of it yet.
      return;
    }
    keyed = 0;
    unkeyed = 0;
    unkeyedRecords.clear();
  }

  Optional<Finding> unkeyed(long readUpTo) {
    if (!unkeyedRecurrence.holds(readUpTo)) {
      unkeyedAlarm = null;
    }
    return Optional.ofNullable(unkeyedAlarm);
  }

  List<Finding> newForms(long now, long readUpTo) {
    arrivals.values().removeIf(some -> !some.recurrence.holds(readUpTo));
    return arrivals.entrySet().stream()
        .filter(kind -> kind.getValue().records.size() >= FEWEST_KEYS)
        .filter(kind -> now - kind.getValue().since >= GRACE_MILLIS)
        .map(kind -> finding(kind.getKey(), kind.getValue()))
        .toList();
  }

  Set<KeyForm> usual() {
    return toLearn > 0
        ? Set.of()
        : usual.stream()
            .filter(form -> form != KeyForm.NONE || !hadOnlyKeys)
            .collect(Collectors.toSet());
  }

  private Finding finding(Kind kind, Arrivals some) {
    List<KeptRecord> others =
        sample.earliest().stream().filter(record -> record.seenAt() < some.since).toList();
    Key example = sample.shown(some.records.keySet().iterator().next());
    Suspect suspect = Suspect.of(some.records.values(), others);
    return settings.words().newForm(kind.form, kind.id, usual(), usualIds, example, suspect);
  }

  private void judge(RecordView record, int outline, long now) {
    Key key = requireNonNull(record.key());
    List<KeyForm> readings = FormCount.readings(key, sample.decoder());
    // Some longs look like a schema id and a body, so ids count only where all keys have one.
    SchemaId id = readings.get(0) == KeyForm.WIRE_FORMAT ? prefix(record) : null;
    boolean isNewId =
        id != null
            && !usualIds.isEmpty()
            && !usualIds.contains(id)
            && usual.stream().allMatch(form -> form == KeyForm.WIRE_FORMAT || form == KeyForm.NONE);
    if (!FormCount.canChange(usual) || (!isNewId && !Collections.disjoint(readings, usual))) {
      usualOutlines.set(outline);
      return;
    }
    Kind kind = new Kind(readings.get(0), id);
    if (arrivals.size() < MOST_KINDS || arrivals.containsKey(kind)) {
      Arrivals some =
          arrivals.computeIfAbsent(
              kind, unused -> new Arrivals(now, settings.newRecurrence(), new LinkedHashMap<>()));
      some.recurrence.seen(now);
      if (some.records.size() < MOST_KEPT) {
        some.records.putIfAbsent(key, KeptRecord.of(record, now));
      }
    }
  }

  /** Sums up the few bytes and lengths on which a key's form and schema id depend. */
  private static int outline(RecordView record) {
    byte first = record.keyArray[record.keyOffset];
    int length = record.keyLength;
    int telling =
        Math.min(length, first == '{' || first == 'S' || first < ' ' ? WireFormat.HEADER : 1);
    if (first == 0 && length > 9 && record.keyArray[record.keyOffset + 4] == 0) {
      telling = 9;
    }
    int outline = length == 4 || length == 8 || length == 36 ? length : 0;
    for (int i = 0; i < telling; i++) {
      outline = 257 * outline + record.keyArray[record.keyOffset + i];
    }
    return (outline * 0x9e3779b9) >>> 16;
  }

  private static @Nullable SchemaId prefix(RecordView record) {
    return WireFormat.prefix(record.keyArray, record.keyOffset, record.keyLength);
  }
}
