package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One scheme has written at several counts, of which the lagging ones may still be in use. */
public record Grown(List<Step> steps, List<Integer> lagging, boolean harmful, boolean hasZombies)
    implements Fact {
  public record Step(int from, int to, @Nullable Instant lastOld, @Nullable Instant firstNew) {}

  @Override
  public Finding finding() {
    String counts =
        steps.get(0).from()
            + steps.stream().map(step -> " -> " + step.to()).collect(Collectors.joining());
    String fix =
        lagging.isEmpty()
            ? "The growth itself is over and needs no change to a producer. A reader is clear of it"
                + " once it has passed the old records. To put the history itself in order, copy"
                + " the topic with 'kpart migrate'."
            : "A producer may still be hashing over %s. One that is running notices the new count within metadata.max.age.ms (5 min); restart it, or remove its fixed count. A mirror of a narrower topic keeps that topic's partition numbers for good."
                .formatted(Words.partitionCounts(lagging));
    return AuditCode.GROWN
        .errorIf(
            harmful,
            "The partition count grew "
                + counts
                + ", which moved keys."
                + (steps.size() == 1 ? outage(steps.get(0)) : "")
                + steps.stream().map(Grown::when).collect(Collectors.joining()),
            (hasZombies
                    ? "First see to the deleted keys below: the evidence for them expires. "
                    : "")
                + fix)
        .about(steps.get(steps.size() - 1).to());
  }

  /** Only a lower count that ends before the higher one begins rules this out. */
  private static String outage(Step step) {
    boolean isInTurn =
        step.lastOld() != null
            && step.firstNew() != null
            && !step.lastOld().isAfter(step.firstNew());
    return step.to() - step.from() == 1 && !isInTurn
        ? " A producer that left out p" + step.from() + " while it had no leader can look the same."
        : "";
  }

  private static String when(Step step) {
    Instant lastOld = step.lastOld();
    Instant firstNew = step.firstNew();
    if (lastOld == null || firstNew == null) {
      return "";
    }
    return (lastOld.isAfter(firstNew)
            ? "\n  %1$s -> %2$s by %4$s; %1$s used until %3$s"
            : "\n  %s -> %s between %s and %s")
        .formatted(step.from(), step.to(), Words.time(lastOld), Words.time(firstNew));
  }
}
