package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Says how and when the partition count changed. */
final class GrowthFindings {
  private final Writers writers;
  private final Damage damage;
  private final List<Writer> named;

  GrowthFindings(Writers writers, Damage damage) {
    this.writers = writers;
    this.damage = damage;
    this.named = writers.list();
  }

  List<Finding> list() {
    List<Integer> counts =
        named.stream()
            .filter(writer -> !writer.tentative())
            .map(Writer::partitions)
            .distinct()
            .sorted()
            .toList();
    Integer now = writers.partitions();
    if (counts.size() == 1 && now != null && counts.get(0) < now) {
      return List.of(
          Finding.warning(
              "grown",
              "Keys are hashed over "
                  + counts.get(0)
                  + " of the "
                  + now
                  + " partitions: "
                  + (writers.mayHaveJustGrown()
                      ? "the topic was grown, and so far only "
                          + Words.count(writers.attribution.residue.keys, "key", "fits", "fit")
                          + " the new count."
                      : "the topic was grown and no record has used the new count yet, or the"
                          + " producer has a fixed count."),
              "Keys will move when a producer notices the new count. To see which:\n  kpart grow "
                  + sourceFlag()
                  + " --to "
                  + now
                  + " -n "
                  + counts.get(0)));
    }
    if (counts.size() < 2) {
      return List.of();
    }
    StringBuilder message =
        new StringBuilder(
            "The partition count grew "
                + counts.stream().map(String::valueOf).collect(Collectors.joining(" -> "))
                + ", which moved keys.");
    for (int i = 1; i < counts.size(); i++) {
      message.append(change(counts.get(i - 1), counts.get(i)));
    }
    int newest = counts.get(counts.size() - 1);
    List<Integer> lagging =
        named.stream()
            .filter(
                writer -> writer.active() && !writer.tentative() && writer.partitions() < newest)
            .map(Writer::partitions)
            .distinct()
            .sorted()
            .toList();
    String fix =
        lagging.isEmpty()
            ? "The growth itself is over and needs no change to a producer. A reader is clear of it"
                + " once it has passed the old records. To put the history itself in order, copy"
                + " the topic with 'kpart migrate'."
            : "A producer may still be hashing over "
                + Words.list(lagging)
                + " partitions. One that is running notices the new count within"
                + " metadata.max.age.ms (5 min); restart it, or remove its fixed count.";
    boolean hasZombies = CompactionFindings.applies(writers) && damage.zombies > 0;
    return List.of(
        new Finding(
            "grown",
            damage.severity(writers, !lagging.isEmpty()),
            message.toString(),
            (hasZombies
                    ? "First see to the deleted keys below: the evidence for them expires. "
                    : "")
                + fix));
  }

  private String change(int from, int to) {
    Instant lastOld =
        named.stream()
            .filter(writer -> writer.partitions() == from)
            .map(Writer::to)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    Instant firstNew =
        named.stream()
            .filter(writer -> writer.partitions() == to)
            .map(Writer::from)
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElse(null);
    if (lastOld == null || firstNew == null) {
      return "";
    }
    String step = "\n  " + from + " -> " + to;
    return lastOld.isAfter(firstNew)
        ? step + " by " + Words.time(firstNew) + "; " + from + " used until " + Words.time(lastOld)
        : step + " between " + Words.time(lastOld) + " and " + Words.time(firstNew);
  }

  private String sourceFlag() {
    return (writers.source.kind() == Source.Kind.TOPIC ? "-t " : "-i ")
        + Words.shellWord(writers.source.name());
  }
}
