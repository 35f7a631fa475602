package dev.kpart.internal.forecast;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the arguments of the library calls into key tables that never touch the disk. */
public final class KeyLists {
  private static final double MOST_RECORDS = 1e15;

  private KeyLists() {}

  public static KeyTable table(Iterable<Key> keys) {
    return filled(writer -> keys.forEach(key -> add(writer, key, 1)), null);
  }

  public static KeyTable table(Map<Key, Long> weights) {
    if (weights.values().stream().mapToDouble(Long::doubleValue).sum() > MOST_RECORDS) {
      throw new BadInputException("The weights add up to more than 10^15; scale them down.");
    }
    return filled(writer -> weights.forEach((key, weight) -> add(writer, key, weight)), null);
  }

  /** Stands for a topic of which only the partition count is known. */
  public static KeyTable none(int partitions) {
    return filled(writer -> {}, partitions);
  }

  public static List<Integer> boxed(int[] counts) {
    return Arrays.stream(counts).boxed().toList();
  }

  private static void add(RecordSink writer, Key key, long weight) {
    if (weight < 0) {
      throw new BadInputException(
          "A weight must be at least 0, but is " + weight + " for " + key.quoted() + ".");
    }
    writer.addWeighted(key.bytes(), 0, key.length(), 0, weight);
  }

  private static KeyTable filled(Consumer<RecordSink> content, @Nullable Integer partitions) {
    KeyTable table =
        new KeyTable(
            TableOptions.defaults(JsonKeys.NONE).withThreads(1).withMemory(Long.MAX_VALUE));
    try (RecordSink writer = table.newSink()) {
      content.accept(writer);
    }
    return table.seal(Source.file("", partitions, Set.of(), Source.KeyBytes.EXACT, List.of()));
  }
}
