package dev.kpart.internal.watch;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.Words;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How a watch follows a topic's offsets, and a topic that goes and comes. */
class WatchedTopicsTest {
  private static final int COUNT = 6;

  private final List<String> events = new ArrayList<>();
  private final List<List<byte[]>> logs = new ArrayList<>();
  private final CompletableFuture<WriterInference> history = new CompletableFuture<>();
  private final WatchedTopics topics =
      new WatchedTopics(
          new WatchRequest(
              any -> true,
              null,
              null,
              Baseline.NONE,
              Policy.NONE,
              Duration.ofSeconds(30),
              StagedTopic.ONE_THREAD),
          name -> history,
          event ->
              events.add(
                  Words.of(event.event())
                      + " "
                      + (event.finding() == null ? event.writer() : event.finding().code())));
  private List<WatchStatus> status = List.of();
  private String id;
  private long now;

  @Test
  void theWholeLogAndNotItsNewestRecordsSaysWhoIsExpected() {
    create("a");
    write(LIBRDKAFKA, 4_000);
    seconds(2);
    assertThat(events).isEmpty();

    StagedTopic whole =
        new StagedTopic()
            .write(customers(0, 500), JAVA, COUNT)
            .write(customers(0, 4_000), LIBRDKAFKA, COUNT);
    try (KeyTable table = whole.table(COUNT)) {
      history.complete(WriterInference.of(table));
    }
    seconds(1);
    assertThat(events).containsExactly("watching murmur2 at 6 partitions");
  }

  @Test
  void aLogThatIsCutBelowThePositionIsAGapAndIsReadOn() {
    begin();
    logs.forEach(log -> log.subList(5, log.size()).clear());
    seconds(2);
    assertThat(events).containsExactly("raised watch-gap");

    write(LIBRDKAFKA, 60);
    seconds(3);
    assertThat(events).containsExactly("raised watch-gap", "raised mixed-schemes");
  }

  @Test
  void theLeaderEpochOutlastsARound() {
    begin();
    write(JAVA, 60);
    list();
    assertThat(topics.topic("t").orElseThrow().wanted(now))
        .hasSize(COUNT)
        .allMatch(wanted -> wanted.epoch() == 7);
  }

  @Test
  void aDeletedTopicStaysRaisedAndIsHeldToItsHashWhenItReturns() {
    begin();
    id = null;
    seconds(600);
    assertThat(events).containsExactly("raised topic-gone");
    assertThat(status)
        .singleElement()
        .matches(topic -> topic.isGone() && topic.findings().size() == 1);

    create("b");
    write(LIBRDKAFKA, 300);
    seconds(5);
    assertThat(events).endsWith("watching murmur2 at 6 partitions", "raised placement-changed");
    seconds(30);
    assertThat(events).contains("cleared topic-gone");
  }

  @Test
  void aTopicThatIsReplacedBetweenTwoListingsIsToldOfAndMayKeepItsHash() {
    begin();
    create("b");
    write(JAVA, 300);
    seconds(40);
    assertThat(events)
        .containsExactly(
            "watching murmur2 at 6 partitions", "raised topic-gone", "cleared topic-gone");
  }

  private void begin() {
    create("a");
    write(JAVA, 900);
    history.complete(null);
    seconds(3);
    assertThat(events).containsExactly("watching murmur2 at 6 partitions");
    events.clear();
  }

  private void create(String newId) {
    id = newId;
    logs.clear();
    IntStream.range(0, COUNT).forEach(p -> logs.add(new ArrayList<>()));
  }

  private void write(ToIntBiFunction<byte[], Integer> writer, int records) {
    customers(0, records).forEach(key -> logs.get(writer.applyAsInt(key, COUNT)).add(key));
  }

  private void list() {
    now += 1_000;
    Map<Integer, Long> starts = new HashMap<>();
    Map<Integer, Long> ends = new HashMap<>();
    for (int p = 0; p < COUNT; p++) {
      starts.put(p, 0L);
      ends.put(p, (long) logs.get(p).size());
    }
    topics.update(
        id == null ? Map.of() : Map.of("t", new ListedTopic("t", id, COUNT, starts, ends, now)),
        (name, ended) -> {},
        now);
  }

  private void seconds(int count) {
    for (int i = 0; i < count; i++) {
      list();
      topics.forEach((name, topic) -> topic.wanted(now).forEach(wanted -> fetch(topic, wanted)));
      topics.forEach((name, topic) -> topic.wanted(now).forEach(wanted -> fetch(topic, wanted)));
      status = topics.judge(now, 10_000, null);
    }
  }

  private void fetch(FollowedTopic topic, FollowedTopic.Wanted wanted) {
    List<byte[]> log = logs.get(wanted.partition());
    if (wanted.from() > log.size()) {
      topic.outOfRange(wanted.partition(), 0, log.size(), now);
      return;
    }
    RecordView record =
        new RecordView() {
          @Override
          public List<Header> headers() {
            return List.of();
          }
        };
    record.partition = wanted.partition();
    record.valueLength = 1;
    topic.read(
        wanted.partition(),
        wanted.to(),
        7,
        visitor -> {
          for (record.offset = wanted.from(); record.offset < wanted.to(); record.offset++) {
            record.keyArray = log.get((int) record.offset);
            record.keyLength = record.keyArray.length;
            visitor.accept(record);
          }
        },
        now);
  }
}
