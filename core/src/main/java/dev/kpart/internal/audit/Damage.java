package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit.Example;
import dev.kpart.audit.TopicAudit.Sighting;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.table.Tally;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.TimeSpan;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The last pass: what the writers' disagreement has done, and what each fix would move. */
final class Damage implements Summary<Damage> {
  static final int MOST_SIGHTINGS = 4;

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

  final DamageSetting setting;
  final Smallest<Example> example = new Smallest<>(1);
  final Smallest<Key> zombieExample = new Smallest<>(1);
  final List<Exposure> groups;

  /** By partition, the offset after the last misplaced record. */
  final Tally safeOffsets = new Tally();

  final TimeSpan misplacedTimes = new TimeSpan();

  /** By switch, the keys in one partition today that it would move. */
  final long[] movedByFix;

  long misplacedRecords;
  long zombies;
  long staleTwins;
  long stranded;

  Damage(DamageSetting setting) {
    this.setting = setting;
    groups = Stream.generate(Exposure::new).limit(setting.source().groups().size()).toList();
    movedByFix = new long[setting.switches().size()];
  }

  @Override
  public void add(KeyRows key) {
    int current = setting.currentPartition(key);
    Rule rule = setting.expected();
    int expected =
        rule == null ? Rule.NOWHERE : rule.equals(setting.current()) ? current : rule.place(key);
    for (int row = 0; row < key.size() && expected >= 0; row++) {
      if (key.partition(row) != expected) {
        misplacedRecords += key.records(row);
        misplacedTimes.add(key, row);
        safeOffsets.raise(key.partition(row), key.lastOffset(row) + 1);
      }
    }
    stranded += Zombies.isStranded(key, current) ? 1 : 0;
    if (setting.isSplit(key) || key.sizeWithRepairs() > key.size()) {
      for (int group = 0; group < groups.size(); group++) {
        groups.get(group).add(GroupReading.state(List.of(key), group, setting), key);
      }
    }
    if (setting.isSplit(key)) {
      addSplit(key, current);
    } else if (key.size() == 1 && movedByFix.length > 0 && isWrittenNow(key)) {
      for (int i = 0; i < movedByFix.length; i++) {
        movedByFix[i] += setting.switches().get(i).place(key) == key.partition(0) ? 0 : 1;
      }
    }
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    if (groups.isEmpty()) {
      return;
    }
    for (Spellings.Lookalike lookalike : setting.lookalikes(keys)) {
      List<KeyRows> spellings = lookalike.spellings();
      for (int group = 0; group < groups.size() && lookalike.difference().isCertain(); group++) {
        GroupState together = GroupReading.state(spellings, group, setting);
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
    misplacedTimes.merge(other.misplacedTimes);
    misplacedRecords += other.misplacedRecords;
    zombies += other.zombies;
    staleTwins += other.staleTwins;
    stranded += other.stranded;
  }

  List<MixedSchemes.Switch> switches() {
    return IntStream.range(0, movedByFix.length)
        .mapToObj(i -> new MixedSchemes.Switch(setting.switches().get(i).scheme(), movedByFix[i]))
        .toList();
  }

  private void addSplit(KeyRows key, int current) {
    if (setting.isZombie(key, current)) {
      zombies++;
      if (zombieExample.wants(key.canonicalHash())) {
        zombieExample.add(key.canonicalHash(), key.key());
      }
    }
    staleTwins += setting.hasStaleTwin(key, current) ? 1 : 0;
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
        .anyMatch(key -> GroupReading.state(List.of(key), group, setting) == together);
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
