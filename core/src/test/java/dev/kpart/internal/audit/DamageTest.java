package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.differing;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compacted topics, consumer groups and load. */
class DamageTest {
  private static final List<byte[]> KEYS = customers(0, 1_000);

  private static long moved(List<byte[]> keys) {
    return differing(keys, JAVA, 6, JAVA, 8);
  }

  private static StagedTopic grownTable() {
    return new StagedTopic()
        .write(KEYS, JAVA, 6)
        .delete(KEYS.subList(0, 200), 8)
        .write(KEYS.subList(200, 400), JAVA, 8);
  }

  @Test
  void zombiesTwinsAndStrandedValuesAreCounted() {
    TopicAudit audit = grownTable().auditCompacted(8);
    assertThat(List.of(audit.zombieKeys(), audit.staleTwinKeys(), audit.strandedKeys()))
        .containsExactly(moved(KEYS.subList(0, 200)), moved(KEYS.subList(200, 400)), moved(KEYS));
    assertThat(codes(audit))
        .containsExactly(
            "error grown", "error zombie-keys", "error stale-twins", "warning stranded-values");
    assertThat(audit.findings().get(1).fix())
        .contains("Tombstones expire", "24 h", "kpart repair -t t");
  }

  @Test
  void aTombstoneInTheOldPartitionEndsAZombie() {
    assertThat(grownTable().delete(KEYS.subList(0, 200), 6).auditCompacted(8).zombieKeys())
        .isZero();
  }

  @Test
  void strandedValuesAreAProblemEvenWhenNoKeyIsSplit() {
    StagedTopic topic =
        new StagedTopic().write(KEYS, JAVA, 6).write(customers(1_000, 2_000), JAVA, 8);
    assertThat(codes(topic.auditCompacted(8)))
        .containsExactly("error grown", "warning stranded-values");
    assertThat(codes(topic.audit(8))).containsExactly("warning grown");
  }

  @Test
  void theListHasEveryKeyCountedAndIsTheSameForAnyThreadsAndMemory() {
    StagedTopic topic = grownTable();
    List<List<Object>> results = new ArrayList<>();
    for (int threads = 1; threads <= 3; threads++) {
      try (KeyTable table =
          topic.table(
              topic.compacted(8),
              TableOptions.defaults(JsonKeys.NONE)
                  .withThreads(threads)
                  .withMemory(threads == 3 ? 40_000 : 1L << 30))) {
        AuditFacts audit = AuditFacts.of(table);
        List<String> lines = new ArrayList<>();
        audit.listKeys(
            table, key -> lines.add(key.key() + " " + key.problems() + " " + key.partitions()));
        assertThat(lines)
            .hasSize((int) moved(KEYS))
            .contains(
                "cust-00000 [split, zombie, stranded] ["
                    + Math.min(JAVA.applyAsInt(KEYS.get(0), 6), JAVA.applyAsInt(KEYS.get(0), 8))
                    + ", "
                    + Math.max(JAVA.applyAsInt(KEYS.get(0), 6), JAVA.applyAsInt(KEYS.get(0), 8))
                    + "]");
        assertThat(lines)
            .filteredOn(line -> line.contains("stale-twin"))
            .hasSize((int) AuditWording.report(audit).staleTwinKeys());
        results.add(List.of(AuditWording.report(audit), lines));
      }
    }
    assertThat(results).containsOnly(results.get(0));
  }

  @Test
  void groupsAreJudgedByWhatTheyHaveReadNotByLag() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 6);
    Map<Integer, Long> boundary = topic.ends();
    topic.write(KEYS, JAVA, 8);
    Map<Integer, Long> stuckOnTwo = topic.ends();
    stuckOnTwo.put(2, 0L);
    TopicAudit audit =
        topic
            .group("drained", topic.ends())
            .group("past", boundary)
            .group("stuck", stuckOnTwo)
            .group("fresh", Map.of(0, 0L))
            .audit(8);

    long leftTwo = moved(KEYS.stream().filter(key -> JAVA.applyAsInt(key, 6) == 2).toList());
    assertThat(audit.groups())
        .extracting(group -> group.group() + " " + Words.of(group.state()) + " " + group.keys())
        .containsExactly(
            "stuck reordered " + leftTwo,
            "fresh at-risk " + moved(KEYS),
            "drained clear 0",
            "past clear 0");
    assertThat(audit.groups().get(0).behind()).containsExactly(new TopicAudit.Offset(2, 0));
    assertThat(audit.groups().get(0).examples())
        .hasSize(3)
        .allMatch(key -> JAVA.applyAsInt(key.bytes(), 6) == 2);
    assertThat(audit.findings())
        .filteredOn(finding -> finding.code().equals("no-committed-offset"))
        .extracting(Finding::message)
        .hasSize(2)
        .anyMatch(message -> message.contains("past has no committed offset on p6 and p7"));
    assertThat(audit.safeOffsets())
        .hasSize(6)
        .allSatisfy(
            safe -> {
              List<byte[]> old =
                  KEYS.stream().filter(key -> JAVA.applyAsInt(key, 6) == safe.partition()).toList();
              assertThat(safe.offset())
                  .isEqualTo(
                      1
                          + IntStream.range(0, old.size())
                              .filter(i -> moved(List.of(old.get(i))) == 1)
                              .max()
                              .orElseThrow());
            });
  }

  @Test
  void aDrainedGroupIsAtRiskWhileTwoWritersAreActive() {
    StagedTopic topic = new StagedTopic().write(KEYS, JAVA, 12).write(KEYS, LIBRDKAFKA, 12);
    assertThat(topic.group("g", topic.ends()).audit(12).groups())
        .extracting(TopicAudit.Group::state)
        .containsExactly(GroupState.AT_RISK);
  }

  @Test
  void aHealthyTopicsLaggingGroupIsClear() {
    assertThat(new StagedTopic().write(KEYS, JAVA, 12).group("g", Map.of(0, 5L)).audit(12).groups())
        .extracting(TopicAudit.Group::state)
        .containsExactly(GroupState.CLEAR);
  }

  @Test
  void hotAndNullKeysAreWarnings() {
    StagedTopic topic =
        new StagedTopic()
            .write(customers(0, 650), JAVA, 12)
            .write(keys(0, 250, i -> "tenant-acme"), JAVA, 12);
    IntStream.range(0, 100).forEach(i -> topic.send(null, i % 12, false));
    TopicAudit audit = topic.audit(12);
    assertThat(audit.verdict()).isEqualTo(Verdict.OK);
    assertThat(audit.nullKeys()).isEqualTo(100);
    assertThat(codes(audit)).containsExactly("warning hot-key", "warning null-keys");
    assertThat(audit.findings().get(0).message()).contains("\"tenant-acme\" has 25.0%");
    assertThat(audit.findings().get(1).message()).contains("100 records (10.0%)");
    assertThat(
            new StagedTopic()
                .write(keys(0, 900, i -> "region-" + i % 9), JAVA, 12)
                .audit(12)
                .findings())
        .isEmpty();
  }

  @Test
  void manyTopicsAreSortedWorstFirst() {
    TopicAudit healthy = new StagedTopic().write(KEYS, JAVA, 6).audit(6);
    TopicAudit bad = grownTable().audit(8);
    TopicAudit worse = new StagedTopic().write(KEYS, JAVA, 6).write(KEYS, JAVA, 8).audit(8);
    TopicAudit empty = new StagedTopic().audit(3);
    TopicAudit unreadable = AuditReport.unreadable("z", "no");
    assertThat(new AuditReport(List.of(healthy, empty, bad, unreadable, worse)).topics())
        .containsExactly(worse, bad, unreadable, empty, healthy);
  }

  @Test
  void aSplitKeyIsDamagedEvenWhereNoWriterCanBeNamed() {
    StagedTopic topic = new StagedTopic().send(KEYS.get(0), 1, false).send(KEYS.get(0), 2, true);

    assertThat(codes(topic.audit(3))).contains("error zombie-keys");
  }

  @Test
  void aFinishedGrowthThatStrandsNoValueIsHarmlessOnACompactedTopic() {
    StagedTopic topic =
        new StagedTopic().delete(KEYS.subList(0, 100), 6).write(KEYS.subList(100, 200), JAVA, 8);

    assertThat(codes(topic.auditCompacted(8))).containsExactly("warning grown");
  }

  @Test
  void aStrayValueIsStrandedThoughNoKeyIsSplit() {
    byte[] stray = KEYS.get(0);
    StagedTopic topic = new StagedTopic().write(KEYS.subList(1, 100), JAVA, 6);

    assertThat(
            topic
                .send(stray, (JAVA.applyAsInt(stray, 6) + 1) % 6, false)
                .auditCompacted(6)
                .strandedKeys())
        .isEqualTo(1);
  }

  @Test
  void anEmptyKeyThatLibrdkafkaScattersDoesNoDamage() {
    StagedTopic topic =
        new StagedTopic()
            .write(KEYS.subList(0, 100), LIBRDKAFKA, 6)
            .write(KEYS.subList(0, 100), LIBRDKAFKA, 8);
    topic.send(new byte[0], 6, false).send(new byte[0], 7, true);

    TopicAudit audit = topic.auditCompacted(8);

    assertThat(audit.zombieKeys()).isZero();
    assertThat(audit.writers().get(1).keys())
        .isEqualTo(1 + differing(KEYS.subList(0, 100), LIBRDKAFKA, 6, LIBRDKAFKA, 8));
  }

  @Test
  void theListNamesTheGroupsThatEachKeyEndangers() {
    byte[] key = KEYS.get(0);
    byte[] before = StagedTopic.avroStrings(7, KEYS).get(1);
    byte[] after = StagedTopic.avroStrings(9, KEYS).get(1);
    StagedTopic topic = new StagedTopic().send(key, 0, false).send(key, 1, false);
    topic.send(before, 0, false).send(before, 1, false).send(after, 2, false);
    topic.group("done", topic.ends()).group("fresh", Map.of()).group("stuck", Map.of(1, 2L, 2, 1L));
    Map<Key, Set<String>> listed = new HashMap<>();

    try (KeyTable table = topic.table(3)) {
      AuditFacts audit = AuditFacts.of(new InPieces(table));
      audit.listKeys(
          table,
          found ->
              listed
                  .computeIfAbsent(found.key(), unused -> new TreeSet<>())
                  .addAll(found.problems()));

      assertThat(listed.get(Key.of(key)))
          .containsExactly("at-risk:fresh", "reordered:stuck", "split");
      assertThat(listed.get(Key.of(after)))
          .containsExactly("at-risk:fresh", "lookalike", "reordered:stuck");
      assertThat(AuditWording.report(audit).groups())
          .as("a key that is both split and respelled counts once")
          .extracting(
              TopicAudit.Group::group, TopicAudit.Group::keys, group -> group.examples().size())
          .containsExactly(tuple("stuck", 2L, 2), tuple("fresh", 2L, 2), tuple("done", 0L, 0));
    }
  }
}
