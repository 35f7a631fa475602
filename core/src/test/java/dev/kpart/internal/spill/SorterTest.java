package dev.kpart.internal.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SorterTest {
  private static final Codec<Key> KEYS =
      new Codec<>() {
        @Override
        public int size(Key item) {
          return item.length();
        }

        @Override
        public void write(Key item, ByteBuffer to) {
          to.put(item.bytes());
        }

        @Override
        public Key read(ByteBuffer from) {
          return Codec.restAsKey(from);
        }
      };

  @Test
  void sortsFarMoreThanFitsAndLeavesNoFile(@TempDir Path tmp) {
    SplittableRandom random = new SplittableRandom(1);
    try (SpillDirectory directory = new SpillDirectory(tmp, 20_000)) {
      Sorter<Key> sorter = new Sorter<>(directory, KEYS, Comparator.naturalOrder());
      for (int round = 0; round < 2; round++) {
        // Some are empty, and some larger than a block.
        List<Key> keys =
            IntStream.range(0, 5_000)
                .mapToObj(i -> Key.of((random.nextInt() + "").repeat(i % 500 == 0 ? 5_000 : i % 7)))
                .toList();
        keys.forEach(sorter::add);
        assertThat(tmp).as("what a kill would leave").isEmptyDirectory();
        List<Key> sorted = new ArrayList<>();
        sorter.drain(sorted::add);
        assertThat(sorted).isEqualTo(keys.stream().sorted().toList());
      }
    }
    assertThat(tmp).isEmptyDirectory();
  }
}
