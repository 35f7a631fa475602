package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Warns of hot keys and records without a key. */
final class LoadFindings {
  static final int FEWEST_HOT_RECORDS = 50;

  private LoadFindings() {}

  static List<Finding> list(Writers writers) {
    Census census = writers.census;
    long records = census.records.total();
    int partitions = Objects.requireNonNullElse(writers.partitions(), census.records.size());
    List<Finding> findings = new ArrayList<>();
    List<String> hot =
        census.busiest.items().stream()
            .filter(
                key -> key.partitions() < partitions && isHot(key.records(), census, partitions))
            .map(
                key ->
                    key.key().quoted() + " has " + Words.percent((double) key.records() / records))
            .toList();
    if (!hot.isEmpty()) {
      findings.add(
          Finding.warning(
              "hot-key",
              (hot.size() == 1 ? "Hot key: " : "Hot keys: ")
                  + Words.list(hot)
                  + " of the records; a partition's fair share is "
                  + Words.percent(1.0 / partitions)
                  + ".",
              "'kpart skew' shows whether another count would help."));
    }
    if (census.nullKeys > 0) {
      findings.add(
          Finding.warning(
              "null-keys",
              Words.count(census.nullKeys, "record")
                  + " ("
                  + Words.percent((double) census.nullKeys / records)
                  + ") "
                  + (census.nullKeys == 1 ? "has" : "have")
                  + " no key, and so no order across partitions.",
              null));
    }
    return findings;
  }

  /** Hot is a whole partition's share, or a fifth of the topic, and well above the other keys. */
  private static boolean isHot(long keyRecords, Census census, int partitions) {
    long records = census.records.total();
    double others = (records - census.nullKeys - keyRecords) / Math.max(1.0, census.keys - 1.0);
    return keyRecords >= records * Math.min(0.2, 1.0 / partitions) && keyRecords >= 3 * others;
  }
}
