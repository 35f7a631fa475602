package dev.kpart.internal.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.GroupState;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * One key's random history, judged by the audit and by the definitions applied record by record.
 */
class OneKeyPropertyTest {
  private static final int PARTITIONS = 3;

  /** Later records have higher times, and the time serves as the offset too. */
  private record Sent(int partition, long time, boolean tombstone, boolean read) {}

  @Test
  void zombiesAndGroupStatesFollowTheirDefinitions() {
    SplittableRandom random = new SplittableRandom(11);
    Set<List<Object>> outcomes = new HashSet<>();
    for (int round = 0; round < 400; round++) {
      Map<Integer, Long> committed =
          IntStream.range(0, PARTITIONS)
              .boxed()
              .collect(Collectors.toMap(p -> p, p -> random.nextLong(9)));
      List<Sent> history = new ArrayList<>();
      for (long time = 1, last = 2L + random.nextInt(6); time <= last; time++) {
        int partition = random.nextInt(PARTITIONS);
        history.add(
            new Sent(partition, time, random.nextBoolean(), time < committed.get(partition)));
      }
      List<Object> expected = byDefinition(history);
      assertThat(byAudit(history, committed)).as("%s", history).containsExactly(expected);
      outcomes.add(expected);
    }
    assertThat(outcomes).as("three group states, each for zombies, twins and neither").hasSize(9);
  }

  private static List<Object> byDefinition(List<Sent> history) {
    Sent newest = history.get(history.size() - 1);
    Map<Integer, Sent> lastOfPartition = new HashMap<>();
    history.forEach(record -> lastOfPartition.put(record.partition(), record));
    boolean valueElsewhere =
        lastOfPartition.values().stream()
            .anyMatch(last -> last.partition() != newest.partition() && !last.tombstone());
    List<Sent> unread = history.stream().filter(record -> !record.read()).toList();
    boolean overtaken =
        history.stream()
            .filter(Sent::read)
            .anyMatch(read -> unread.stream().anyMatch(older -> older.time() < read.time()));
    boolean pendingInTwo = unread.stream().map(Sent::partition).distinct().count() > 1;
    return List.of(
        valueElsewhere && newest.tombstone(),
        valueElsewhere && !newest.tombstone(),
        overtaken ? GroupState.REORDERED : pendingInTwo ? GroupState.AT_RISK : GroupState.CLEAR);
  }

  private static List<Object> byAudit(List<Sent> history, Map<Integer, Long> committed) {
    List<GroupOffsets> groups = List.of(new GroupOffsets("g", committed));
    Source source = Source.topic("t", PARTITIONS, groups);
    DamageSetting noCurrentWriter =
        new DamageSetting(List.of(), null, null, List.of(), List.of(), false, false, source, null);
    List<Object> judged = new ArrayList<>();
    try (KeyTable table =
        new KeyTable(TableOptions.defaults(JsonKeys.NONE).withThreads(1), groups)) {
      try (RecordSink writer = table.newSink()) {
        history.forEach(
            record ->
                writer.add(
                    new byte[1],
                    0,
                    1,
                    record.partition(),
                    record.time(),
                    record.time(),
                    record.tombstone() ? -1 : 1));
      }
      table
          .seal(source)
          .visit(
              key ->
                  judged.add(
                      List.of(
                          Zombies.isZombie(key, -1),
                          Zombies.hasStaleTwin(key, -1),
                          GroupReading.state(List.of(key), 0, noCurrentWriter))));
    }
    return judged;
  }
}
