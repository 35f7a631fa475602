package dev.kpart.internal.order;

import java.util.Map;
import java.util.TreeMap;

/** Counts the numbers that one key has left out between its lowest and its highest. */
final class Gaps {
  /** A field with more gaps than this in one key does not count by one. */
  private static final int MOST_RUNS = 100_000;

  /** The runs of numbers that have come, from first to last, apart from the latest run. */
  private final TreeMap<Long, Long> runs = new TreeMap<>();

  private long first;
  private long last = Long.MIN_VALUE;
  private boolean isEmpty = true;

  /** Pairs of neighbouring values that differ by one, and that differ by more. */
  long stepsOfOne;

  long longerSteps;
  long missing;

  void add(Sequence sequence) {
    long number = sequence.whole();
    if (!sequence.isWhole() || runs.size() > MOST_RUNS) {
      longerSteps++;
    } else if (!isEmpty && number >= first && number - 1 <= last) {
      last = Math.max(last, number);
    } else {
      keepRun();
      first = number;
      last = number;
      isEmpty = false;
    }
  }

  /** Counts what has come, and starts again. */
  void end() {
    if (runs.isEmpty()) {
      stepsOfOne += isEmpty ? 0 : last - first;
    } else {
      keepRun();
      long reached = runs.firstKey();
      for (Map.Entry<Long, Long> run : runs.entrySet()) {
        if (run.getKey() - 1 > reached) {
          longerSteps++;
          missing += run.getKey() - 1 - reached;
          reached = run.getKey();
        }
        stepsOfOne += Math.max(0, run.getValue() - reached);
        reached = Math.max(reached, run.getValue());
      }
      runs.clear();
    }
    isEmpty = true;
  }

  private void keepRun() {
    if (!isEmpty) {
      runs.merge(first, last, Math::max);
    }
  }
}
