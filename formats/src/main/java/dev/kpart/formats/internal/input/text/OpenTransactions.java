package dev.kpart.formats.internal.input.text;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.formats.internal.input.text.TextLayout.Part;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds a log segment's transactional records until a marker says whether they count. */
final class OpenTransactions {
  private static final long MOST_BYTES = 32 << 20;
  private static final int RECORD_OVERHEAD_BYTES = 500;

  record Held(Map<Part, String> parts, long line) {
    long bytes() {
      return RECORD_OVERHEAD_BYTES + parts.values().stream().mapToLong(String::length).sum();
    }
  }

  private final Map<String, List<Held>> byWriter = new LinkedHashMap<>();
  private long bytes;

  /** Returns whether there is room for more. */
  boolean hold(Map<Part, String> parts, long line) {
    Held held = new Held(new EnumMap<>(parts), line);
    byWriter.computeIfAbsent(writer(parts), unused -> new ArrayList<>()).add(held);
    bytes += held.bytes();
    return bytes < MOST_BYTES;
  }

  /** Returns the records that a marker with these parts ends. */
  List<Held> end(Map<Part, String> marker) {
    List<Held> ended = requireNonNullElse(byWriter.remove(writer(marker)), List.of());
    bytes -= ended.stream().mapToLong(Held::bytes).sum();
    return ended;
  }

  List<Held> endAll() {
    List<Held> all = byWriter.values().stream().flatMap(List::stream).toList();
    byWriter.clear();
    bytes = 0;
    return all;
  }

  private static String writer(Map<Part, String> parts) {
    return parts.get(Part.PARTITION) + " " + parts.get(Part.PRODUCER);
  }
}
