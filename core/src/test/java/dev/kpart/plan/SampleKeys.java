package dev.kpart.plan;

import dev.kpart.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

final class SampleKeys {
  /** The keys whose places were read back from a broker. */
  static final List<Key> KH =
      IntStream.rangeClosed(1, 32).mapToObj(i -> Key.of("KH%02d".formatted(i))).toList();

  private SampleKeys() {}

  static Map<Key, Long> users(int keys, long recordsEach) {
    Map<Key, Long> weights = new HashMap<>();
    IntStream.range(0, keys).forEach(i -> weights.put(Key.of("user-" + i), recordsEach));
    return weights;
  }
}
