package dev.kpart.internal.forecast;

import dev.kpart.Scheme;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Watches the schemes that fit a topic as well as the one named. Two that agree at 8 partitions may
 * part at 12, and then a forecast for 12 rests on a guess.
 */
public final class Rivals implements Serializable {
  private final ForecastAssumptions assumptions;
  private final int[] counts;
  private final boolean[] parted;

  public Rivals(ForecastAssumptions assumptions, int[] counts) {
    this.assumptions = assumptions;
    this.counts = counts;
    this.parted = new boolean[assumptions.alsoFits().size()];
  }

  /** Takes a key with its hash and its partition at each of the counts. */
  public void add(KeyRows key, int ownHash, int[] placed) {
    for (int i = 0; i < parted.length; i++) {
      if (!parted[i]) {
        Scheme rival = assumptions.alsoFits().get(i);
        int hash = assumptions.hash(rival, key);
        // Two that agree at the highest count divide the same number, and so agree at every count.
        boolean alike =
            rival.reduce(hash, Integer.MAX_VALUE)
                == assumptions.scheme().reduce(ownHash, Integer.MAX_VALUE);
        for (int c = 0; c < counts.length && !alike; c++) {
          parted[i] |= rival.reduce(hash, counts[c]) != placed[c];
        }
      }
    }
  }

  public void merge(Rivals other) {
    for (int i = 0; i < parted.length; i++) {
      parted[i] |= other.parted[i];
    }
  }

  /** Returns those that would place some key elsewhere. */
  public List<Scheme> parted() {
    return IntStream.range(0, parted.length)
        .filter(i -> parted[i])
        .mapToObj(assumptions.alsoFits()::get)
        .toList();
  }
}
