package dev.kpart.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.internal.audit.StagedTopic;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.spill.SpillFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases that a table of ordinary size and keys hardly ever meets. */
class TablePartsTest {
  /** Twenty keys of a megabyte also outgrow the first list of chunks. */
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 9, 16, 17, 1 << 20})
  void rowsWhoseHashesCollideStayApart(int keyLength) {
    RowArena arena = new RowArena(new long[0][]);
    Batch batch = new Batch();
    byte[] key = new byte[keyLength];
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 40; row++) {
      key[keyLength - 1] = (byte) (row % 10);
      batch.add(-7, key, 0, keyLength, row / 10 % 2, 1, 1, 2L * row, 0);
      batch.moveTo(arena);
      if (row < 20) {
        expected.add(row % 10 + " on p" + row / 10 + " x2");
      }
    }

    List<byte[]> segments = new ArrayList<>();
    ShardWriter writer =
        new ShardWriter(
            StagedTopic.ONE_THREAD.codecs().byBytes(),
            0,
            1 << 20,
            (shard, segment) -> segments.add(segment));
    arena.moveTo(writer);
    writer.flush();
    List<String> rows = new ArrayList<>();
    Rows decoded = new Rows(0);
    decoded.visit(
        decoded.merge(segments.iterator()),
        found -> {
          for (int row = 0; row < found.size(); row++) {
            rows.add(
                found.key().bytes()[keyLength - 1]
                    + " on p"
                    + found.partition(row)
                    + " x"
                    + found.records(row));
          }
        });

    assertThat(rows).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aWeightMultipliesBytesAndTheEmptyKeyIsAKey() {
    Map<Key, Long> bytes = new HashMap<>();
    Set<Long> hashes = new TreeSet<>();
    try (KeyTable table = new KeyTable(StagedTopic.ONE_THREAD)) {
      try (RecordSink writer = table.newSink()) {
        IntStream.of(-1, 0, 3)
            .forEach(length -> writer.addWeighted("abc".getBytes(UTF_8), 0, length, 0, 7));
      }
      table
          .seal(Source.topic("t", 1, List.of()))
          .visit(
              key -> {
                bytes.put(key.key(), key.totalBytes());
                hashes.add(key.canonicalHash());
              });
    }

    assertThat(bytes).isEqualTo(Map.of(Key.of(""), 0L, Key.of("abc"), 21L));
    assertThat(hashes).hasSize(2);
  }

  @Test
  void segmentsSpillOnlyWhileTheMemoryIsTaken(@TempDir Path tmp) {
    try (SpillDirectory directory = new SpillDirectory(tmp, 0)) {
      SpillFile store = new SpillFile(directory, 10);
      SpillFile.Segment first = store.put(new byte[10]);
      SpillFile.Segment second = store.put(new byte[] {1});

      assertThat(first.bytes()).isNotNull();
      assertThat(second.bytes()).isNull();
      store.take(first);
      assertThat(store.put(new byte[10]).bytes()).isNotNull();
      assertThat(store.take(second)).containsExactly(1);
    }
  }

  @Test
  void theSmallestAreKeptByRankAndThenByTheirOwnOrder() {
    Smallest<String> smallest = new Smallest<>(2);
    for (String item : List.of("c2", "a3", "z1", "b2", "a2")) {
      long rank = item.charAt(1);
      if (smallest.wants(rank)) {
        smallest.add(rank, item);
      }
    }

    assertThat(smallest.items()).containsExactly("z1", "a2");
  }

  @Test
  void aSampleThatIsLimitedInBytesDoesNotDependOnTheOrderOfArrival() {
    Random random = new Random(1);
    List<Integer> sizes = List.of(1, 2, 3, 90, 1, 1, 1, 1);
    for (int round = 0; round < 200; round++) {
      List<Integer> ranks = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5, 6, 7));
      Collections.shuffle(ranks, random);
      List<Smallest<Integer>> halves = List.of(new Smallest<>(100, 50), new Smallest<>(100, 50));
      ranks.forEach(rank -> halves.get(random.nextInt(2)).add(rank, rank, sizes.get(rank)));
      halves.get(0).merge(halves.get(1));
      assertThat(halves.get(0).items()).containsExactly(0, 1, 2);
    }
  }
}
