package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges one topic's records as they arrive. Every record's place is checked; spellings and hot
 * keys are judged from a sample. Times are milliseconds on any clock that never goes back.
 */
public final class TopicWatch {
  /** About so many records of each window are sampled. */
  private static final int SAMPLED = 10_000;

  private final WatchSettings settings;
  private final SampledKeys sample;
  private final WatchedRule expected;
  private final OtherWriters others;
  private final KeyMoves moves;
  private final HotKeyCounter hot;
  private final NewForms forms;
  private final Recurrence growing;
  private final SplittableRandom random = new SplittableRandom(1);
  private @Nullable Finding grown;
  private final int listedPartitions;
  private int partitions;
  private long misplaced;
  private long inWindow;
  private int stride = 1;
  private int toSkip;
  private long sampled;
  private long sampledAtLastLesson;

  public TopicWatch(WatchSettings settings, int partitions) {
    this.settings = settings;
    this.partitions = Math.min(partitions, settings.before().partitions());
    sample = new SampledKeys(settings.options().codecs().byBytes());
    expected = new WatchedRule(settings, this.partitions);
    others = new OtherWriters(settings, expected, sample);
    moves = new KeyMoves(settings, sample);
    hot = new HotKeyCounter(settings, sample);
    forms = new NewForms(settings, sample);
    growing = settings.newRecurrence();
    listedPartitions = partitions;
  }

  /** Takes a record from before the watch began, which raises nothing. */
  public void addEarlier(RecordView record) {
    forms.learn(record);
    if (canBeSampled(record)) {
      moves.addSchemaOf(record);
      sample.add(record, Long.MIN_VALUE);
      hot.add(record, listedPartitions, Long.MIN_VALUE);
      sampled++;
    }
  }

  /** Call once, after the earlier records, with the writers of its whole log if they were read. */
  public void begin(@Nullable WriterInference history, long now) {
    if (listedPartitions > partitions) {
      grow(listedPartitions, now);
    }
    if (history != null) {
      expected.learn(history);
    }
    forms.endLearning();
    if (sampled > 0) {
      learn(now);
    }
    hot.endLearning(partitions);
  }

  public void add(RecordView record, long now) {
    forms.add(record, now);
    if (record.keyLength < 0) {
      return;
    }
    inWindow++;
    boolean isMisplaced = expected.isMisplaced(record);
    if (isMisplaced) {
      misplaced++;
      others.addMisplaced(record, now);
    }
    if (toSkip-- <= 0 && canBeSampled(record)) {
      toSkip = random.nextInt(2 * stride - 1);
      sampled++;
      moves.add(record, now);
      hot.add(record, partitions, now);
      if (!isMisplaced) {
        expected.ruleOutRivals(record);
      }
    }
  }

  public void grow(int count, long now) {
    if (sampled > 0 || settings.before().hadKeys()) {
      grown = CheckWording.grown(partitions, count);
      growing.seen(now);
    }
    expected.grow(partitions, count);
    partitions = count;
  }

  /** Call when all partitions have been read up to one moment. */
  public void endWindow(long now) {
    hot.endWindow(partitions, now);
    forms.endWindow(now);
    stride = (int) Math.min(SAMPLED, 1 + inWindow / SAMPLED);
    inWindow = 0;
  }

  /** Returns what holds, given that every record up to the time {@code readUpTo} has been added. */
  public List<Measured> alarms(long now, long readUpTo) {
    if (expected.rule() == null
        && sampled - sampledAtLastLesson > Math.min(SAMPLED, sampledAtLastLesson / 4)) {
      learn(now);
    }
    List<Finding> alarms = new ArrayList<>(others.alarms(partitions, now, readUpTo));
    if (grown != null && growing.holds(readUpTo)) {
      alarms.add(grown);
    }
    moves.splitKeys(readUpTo).filter(unused -> expected.rule() == null).ifPresent(alarms::add);
    List<Finding> spellings = moves.spellings(partitions, now, readUpTo);
    alarms.addAll(spellings);
    forms.unkeyed(readUpTo).ifPresent(alarms::add);
    // One key in two spellings says more than a new form does.
    forms.newForms(now, readUpTo).stream()
        .filter(unused -> spellings.isEmpty())
        .forEach(alarms::add);
    return Stream.concat(alarms.stream().map(Measured::of), hot.alarms(readUpTo).stream()).toList();
  }

  /** Returns the rule by which records are judged; null while there are too few to tell it. */
  public @Nullable Rule expected() {
    return expected.rule();
  }

  /** Returns the forms that the topic's keys are known to have. */
  Set<KeyForm> forms() {
    return forms.usual();
  }

  public long misplacedRecords() {
    return misplaced;
  }

  private void learn(long now) {
    sampledAtLastLesson = sampled;
    expected.learn(moves.audit(partitions, now).writers);
    Rule rule = expected.rule();
    // What has arrived while the writer was not known is judged now.
    sample.latest().stream()
        .filter(
            record -> rule != null && record.seenAt() > Long.MIN_VALUE && !rule.fits(record.pair()))
        .forEach(others::addUnexplained);
  }

  private static boolean canBeSampled(RecordView record) {
    return record.keyLength > 0 && record.keyLength <= KeptRecord.LONGEST_KEY && !record.isRepair();
  }
}
