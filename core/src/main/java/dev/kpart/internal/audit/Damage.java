package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.audit.TopicAudit.Example;
import dev.kpart.internal.audit.TopicAudit.Sighting;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last pass: what the writers' disagreement has done, and what each fix would move. */
final class Damage implements Summary<Damage> {
  private static final int MOST_SIGHTINGS = 4;

  /**
   * What the pass needs to know.
   *
   * @param current the one rule still in use, if there is one
   * @param active the hashing rules still in use
   * @param targets the rules that everyone could switch to
   */
  record Setting(
      List<Rule> rules,
      @Nullable Rule current,
      List<Hashed> active,
      List<Hashed> targets,
      boolean scattersEmptyKey,
      Source source,
      @Nullable Spellings spellings)
      implements Serializable {

    boolean isSplit(KeyRows key) {
      return key.size() > 1 && (key.length() > 0 || !scattersEmptyKey);
    }

    int home(KeyRows key) {
      return current == null ? Rule.NOWHERE : current.place(key);
    }

    /** Returns the spellings of each logical key that is surely one key in several partitions. */
    List<List<KeyRows>> certainLookalikes(List<KeyRows> keys) {
      return spellings == null
          ? List.of()
          : spellings.lookalikes(keys).stream()
              .filter(found -> found.cause().certain)
              .map(Spellings.Lookalike::spellings)
              .toList();
    }
  }

  /** One group's keys by their state. */
  static final class Exposure implements Serializable {
    long reordered;
    long atRisk;
    final Smallest<Key> reorderedExamples = new Smallest<>(3);
    final Smallest<Key> atRiskExamples = new Smallest<>(3);

    private void add(GroupState state, KeyRows key) {
      if (state != GroupState.CLEAR) {
        reordered += state == GroupState.REORDERED ? 1 : 0;
        atRisk += state == GroupState.AT_RISK ? 1 : 0;
        Smallest<Key> examples = state == GroupState.REORDERED ? reorderedExamples : atRiskExamples;
        if (examples.wants(key.canonicalHash())) {
          examples.add(key.canonicalHash(), key.key());
        }
      }
    }

    private void merge(Exposure other) {
      reordered += other.reordered;
      atRisk += other.atRisk;
      reorderedExamples.merge(other.reorderedExamples);
      atRiskExamples.merge(other.atRiskExamples);
    }
  }

  final Setting setting;
  final Smallest<Example> example = new Smallest<>(1);
  final Smallest<Key> zombieExample = new Smallest<>(1);
  final List<Exposure> groups;

  /**
   * By partition, the offset after the last record that the current rule would have put elsewhere.
   */
  final Tally safeOffsets = new Tally();

  /** By target, the keys in one partition today that switching to it would move. */
  final long[] movedByFix;

  long zombies;
  long staleTwins;
  long stranded;

  Damage(Setting setting) {
    this.setting = setting;
    groups = Stream.generate(Exposure::new).limit(setting.source().groups().size()).toList();
    movedByFix = new long[setting.targets().size()];
  }

  @Override
  public void add(KeyRows key) {
    int home = setting.home(key);
    for (int row = 0; row < key.size() && home >= 0; row++) {
      if (key.partition(row) != home) {
        safeOffsets.raise(key.partition(row), key.lastOffset(row) + 1);
      }
    }
    stranded += Zombies.isStranded(key, home) ? 1 : 0;
    if (setting.isSplit(key)) {
      addSplit(key, home);
    } else if (key.size() == 1 && movedByFix.length > 0 && isWrittenNow(key)) {
      for (int i = 0; i < movedByFix.length; i++) {
        movedByFix[i] += setting.targets().get(i).place(key) == key.partition(0) ? 0 : 1;
      }
    }
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    if (groups.isEmpty()) {
      return;
    }
    for (List<KeyRows> spellings : setting.certainLookalikes(keys)) {
      for (int group = 0; group < groups.size(); group++) {
        GroupState together = GroupState.of(spellings, group, setting);
        if (!isCountedAlone(spellings, group, together)) {
          groups.get(group).add(together, spellings.get(0));
        }
      }
    }
  }

  @Override
  public void merge(Damage other) {
    example.merge(other.example);
    zombieExample.merge(other.zombieExample);
    safeOffsets.raiseAll(other.safeOffsets);
    Arrays.setAll(movedByFix, i -> movedByFix[i] + other.movedByFix[i]);
    for (int group = 0; group < groups.size(); group++) {
      groups.get(group).merge(other.groups.get(group));
    }
    zombies += other.zombies;
    staleTwins += other.staleTwins;
    stranded += other.stranded;
  }

  /**
   * A disagreement that is over and split no key has done no harm, unless compaction keeps the old
   * values.
   */
  Finding.Severity severity(Writers writers, boolean isOngoing) {
    boolean strands = CompactionFindings.applies(writers) && stranded > 0;
    return isOngoing || writers.splitKeys() > 0 || strands
        ? Finding.Severity.ERROR
        : Finding.Severity.WARNING;
  }

  private void addSplit(KeyRows key, int home) {
    if (Zombies.isZombie(key, home)) {
      zombies++;
      if (zombieExample.wants(key.canonicalHash())) {
        zombieExample.add(key.canonicalHash(), key.key());
      }
    }
    staleTwins += Zombies.hasStaleTwin(key, home) ? 1 : 0;
    for (int group = 0; group < groups.size(); group++) {
      groups.get(group).add(GroupState.of(List.of(key), group, setting), key);
    }
    if (example.wants(key.canonicalHash())) {
      List<Sighting> sightings =
          IntStream.range(0, key.size())
              .boxed()
              .sorted(Comparator.comparingLong(key::firstTime))
              .limit(MOST_SIGHTINGS)
              .map(row -> sighting(key, row))
              .toList();
      example.add(key.canonicalHash(), new Example(key.key(), key.size(), sightings));
    }
  }

  private boolean isWrittenNow(KeyRows key) {
    for (Rule rule : setting.active()) {
      if (rule.place(key) == key.partition(0)) {
        return true;
      }
    }
    return false;
  }

  private boolean isCountedAlone(List<KeyRows> spellings, int group, GroupState together) {
    return spellings.stream()
        .anyMatch(key -> GroupState.of(List.of(key), group, setting) == together);
  }

  private Sighting sighting(KeyRows key, int row) {
    int partition = key.partition(row);
    boolean severalCounts = setting.rules().stream().map(Rule::partitions).distinct().count() > 1;
    String writer =
        setting.rules().stream()
            .filter(rule -> rule instanceof Hashed && rule.place(key) == partition)
            .map(
                rule ->
                    ((Hashed) rule).scheme() + (severalCounts ? " at " + rule.partitions() : ""))
            .findFirst()
            .orElse(null);
    return new Sighting(
        partition,
        setting.source().has(Source.Column.OFFSET) ? key.firstOffset(row) : null,
        key.records(row),
        writer);
  }
}
