package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the writers of a watched topic's misplaced records, and tells when each has stopped. */
final class OtherWriters {
  private static final int MOST_UNEXPLAINED = 200;
  private static final int FEWEST_FOR_AN_ALARM = 3;

  /** As in an audit, fewer keys than this are taken for strays. */
  private static final int MANY_KEYS = 20;

  private static final long MEMORY_MILLIS = Duration.ofHours(6).toMillis();

  /** The time that further keys get to show their writer, before they are called unexplained. */
  private static final long GRACE_MILLIS = 4_000;

  private final WatchSettings settings;
  private final WatchedRule expected;
  private final SampledKeys sample;
  private final Map<Hashed, List<Finding>> named = new LinkedHashMap<>();
  private final Map<Hashed, Recurrence> recurrences = new HashMap<>();

  /** The latest misplaced records that no named writer explains, the oldest first. */
  private final Map<KeyOnPartition, KeptRecord> unexplained = new LinkedHashMap<>();

  private final Recurrence strays;
  private long straysSince;
  private @Nullable Finding unexplainedAlarm;

  // Since the last look:
  private final Map<Hashed, Long> fitting = new HashMap<>();
  private long fittingNone;
  private boolean hasNewKeys;

  OtherWriters(WatchSettings settings, WatchedRule expected, SampledKeys sample) {
    this.settings = settings;
    this.expected = expected;
    this.sample = sample;
    strays = settings.newRecurrence();
  }

  void addMisplaced(RecordView record, long now) {
    List<Hashed> fits = named.keySet().stream().filter(rule -> rule.fits(record)).toList();
    if (fits.size() == 1) {
      fitting.merge(fits.get(0), 1L, Long::sum);
    } else if (fits.isEmpty()
        && fittingNone++ < MOST_UNEXPLAINED
        && record.keyLength <= KeptRecord.LONGEST_KEY) {
      addUnexplained(KeptRecord.of(record, now));
    }
  }

  void addUnexplained(KeptRecord record) {
    if (!strays.holds(record.seenAt())) {
      straysSince = record.seenAt();
    }
    strays.seen(record.seenAt());
    hasNewKeys |= unexplained.remove(record.pair()) == null;
    unexplained.put(record.pair(), record);
    if (unexplained.size() > MOST_UNEXPLAINED) {
      unexplained.remove(unexplained.keySet().iterator().next());
    }
  }

  List<Finding> alarms(int partitions, long now, long readUpTo) {
    // A writer that has stopped still fits one in so many of another's records.
    fitting.forEach(
        (rule, records) -> {
          if (records * (rule.partitions() - 1) >= 2 * fittingNone) {
            recurrence(rule).seen(now);
          }
        });
    fitting.clear();
    fittingNone = 0;
    unexplained.values().removeIf(record -> now - record.seenAt() > MEMORY_MILLIS);
    if (hasNewKeys) {
      name(partitions, now);
    }
    hasNewKeys = false;
    named.keySet().removeIf(rule -> !recurrence(rule).holds(readUpTo));
    List<KeptRecord> recent =
        unexplained.values().stream().filter(record -> record.seenAt() >= straysSince).toList();
    if (!strays.holds(readUpTo) || recent.size() < FEWEST_FOR_AN_ALARM || expected.rule() == null) {
      unexplainedAlarm = null;
    } else if (now - straysSince >= GRACE_MILLIS
        && (unexplainedAlarm == null || unexplainedAlarm.severity() != Finding.Severity.ERROR)) {
      unexplainedAlarm =
          settings
              .words()
              .unexplained(
                  requireNonNull(expected.rule()),
                  recent.size(),
                  recent.size() >= MANY_KEYS,
                  example(recent));
    }
    return Stream.concat(
            named.values().stream().flatMap(List::stream), Stream.ofNullable(unexplainedAlarm))
        .toList();
  }

  private void name(int partitions, long now) {
    List<InferredWriter> writers =
        settings.analyse(
            partitions,
            Stream.concat(inPlace().stream(), unexplained.values().stream()),
            List.of(),
            table -> WriterInference.of(table).sure());

    writers.forEach(expected::confirm);
    if (!(expected.rule() instanceof Hashed wanted)) {
      return;
    }
    // The expected writer may have been followed to another count or layout.

    unexplained.keySet().removeIf(wanted::fits);
    for (InferredWriter writer : writers) {
      Hashed rule = Hashed.of(writer);
      List<KeptRecord> own =
          unexplained.values().stream().filter(record -> rule.fits(record.pair())).toList();
      if (!expected.isAccepted(rule) && !own.isEmpty()) {
        named.put(
            rule, settings.words().otherWriter(wanted, expected.hasWritten(), rule, example(own)));
        recurrence(rule).seen(now);
        unexplained.values().removeAll(own);
      }
    }
  }

  private String example(List<KeptRecord> misplaced) {
    KeptRecord last = misplaced.get(misplaced.size() - 1);
    return WatchWording.example(
        sample.shown(last.key()),
        last,
        "belongs",
        requireNonNull(expected.rule()).place(last.key()),
        Suspect.of(misplaced, inPlace()));
  }

  private List<KeptRecord> inPlace() {
    Rule rule = expected.rule();
    return sample.latest().stream()
        .filter(record -> rule != null && rule.fits(record.pair()))
        .toList();
  }

  private Recurrence recurrence(Hashed rule) {
    return recurrences.computeIfAbsent(rule, unused -> settings.newRecurrence());
  }
}
