package dev.kpart.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.keys.JsonKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTableTest {
  private static final List<GroupOffsets> GROUPS =
      List.of(new GroupOffsets("g", Map.of(0, 900L, 2, 4_000L)));

  private record Sent(String key, int partition, long offset, long time, int valueLength) {}

  @TempDir Path tmp;

  @ParameterizedTest
  @CsvSource({
    "1,1000000000,false",
    "3,1000000000,false",
    "2,200000,false",
    "1,1000000000,true",
    "2,3000000,true",
    "3,200000,true"
  })
  void rowsEqualAPlainGroupingForAnyThreadsAndMemory(int threads, long memory, boolean byPartition)
      throws IOException {
    SplittableRandom random = new SplittableRandom(7);
    List<Sent> sent = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      int id = random.nextInt(3_000);
      String key =
          id == 0
              ? null
              : id == 1
                  ? ""
                  : id == 2 ? "x".repeat(1_100_000) : (id % 2 == 0 ? "key-" : "KEY-") + id / 2;
      sent.add(
          new Sent(
              key,
              id == 2 ? 0 : random.nextInt(3),
              i,
              random.nextLong(1L << 41),
              random.nextInt(-1, 5)));
    }
    List<String> expected =
        sent.stream()
            .collect(
                Collectors.groupingBy(
                    record ->
                        record.key() + "|" + (record.key() == null) + "|" + record.partition()))
            .entrySet()
            .stream()
            .map(row -> row.getKey() + describe(row.getValue()))
            .sorted()
            .toList();

    try (KeyTable table =
        new KeyTable(
            TableOptions.defaults(JsonKeys.NONE)
                .withThreads(threads)
                .withMemory(memory)
                .withTmpDir(tmp),
            GROUPS)) {
      Parallel.run(
          threads,
          thread -> {
            // Partition 0 is read before the others, which come mixed, as from two brokers.
            List<Sent> own =
                sent.stream()
                    .filter(r -> (byPartition ? r.partition() : r.offset()) % threads == thread)
                    .sorted(Comparator.comparing(r -> byPartition && r.partition() > 0))
                    .toList();
            try (RecordSink writer = byPartition ? table.newPartitionSink() : table.newSink()) {
              for (Sent record : own) {
                if (byPartition && record.partition() > 0) {
                  writer.endPartition(0);
                }
                byte[] key = ("#" + record.key()).getBytes(UTF_8);
                writer.add(
                    key,
                    1,
                    record.key() == null ? -1 : key.length - 1,
                    record.partition(),
                    record.offset(),
                    record.time(),
                    record.valueLength());
              }
            }
            return thread;
          });
      Listing listing = table.seal(Source.topic("t", 3, GROUPS)).summarize(Listing::new);
      assertThat(listing.rows.stream().sorted().toList()).isEqualTo(expected);
      assertThat(listing.families)
          .isEqualTo(
              sent.stream()
                  .map(Sent::key)
                  .filter(Objects::nonNull)
                  .distinct()
                  .collect(
                      Collectors.groupingBy(
                          key -> key.toLowerCase(Locale.ROOT), Collectors.counting()))
                  .values()
                  .stream()
                  .filter(n -> n > 1)
                  .count());
      assertThat(files()).as("what a kill would leave").isEmpty();
    }
  }

  @Test
  void aSpillDirectoryThatCannotBeMadeIsAClearError() {
    try (KeyTable table =
        new KeyTable(
            TableOptions.defaults(JsonKeys.NONE)
                .withMemory(1)
                .withTmpDir(tmp.resolve("missing")))) {
      RecordSink writer = table.newSink();
      writer.addWeighted(new byte[1], 0, 1, 0, 5);
      assertThatThrownBy(writer::close)
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("--tmp-dir");
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(tmp)) {
      return files.toList();
    }
  }

  private static List<Object> describe(List<Sent> records) {
    Sent first = records.get(0);
    Sent last = records.get(records.size() - 1);
    long committed = GROUPS.get(0).committed().getOrDefault(first.partition(), 0L);
    long bytes =
        records.stream()
            .mapToLong(
                r -> (long) Math.max(0, r.valueLength()) + (r.key() == null ? 0 : r.key().length()))
            .sum();
    return List.of(
        records.size(),
        bytes,
        first.offset(),
        first.time(),
        last.offset(),
        last.time(),
        last.valueLength() < 0,
        records.stream().filter(r -> r.offset() < committed).mapToLong(Sent::time).max().orElse(-1),
        records.stream()
            .filter(r -> r.offset() >= committed)
            .mapToLong(Sent::time)
            .min()
            .orElse(-1));
  }

  private static final class Listing implements Summary<Listing> {
    final List<String> rows = new ArrayList<>();
    long families;

    @Override
    public void add(KeyRows key) {
      for (int i = 0; i < key.size(); i++) {
        rows.add(
            (key.length() < 0 ? "null|true|" : key.key().text() + "|false|")
                + key.partition(i)
                + List.of(
                    key.records(i),
                    key.bytes(i),
                    key.firstOffset(i),
                    key.firstTime(i),
                    key.lastOffset(i),
                    key.lastTime(i),
                    key.endsInTombstone(i),
                    key.lastReadTime(i, 0),
                    key.firstUnreadTime(i, 0)));
      }
    }

    @Override
    public void addUnkeyed(KeyRows unkeyed) {
      add(unkeyed);
    }

    @Override
    public void addSpellings(List<KeyRows> keys) {
      families++;
    }

    @Override
    public void merge(Listing other) {
      rows.addAll(other.rows);
      families += other.families;
    }
  }
}
