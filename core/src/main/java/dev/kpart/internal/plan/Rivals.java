package dev.kpart.internal.plan;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.KeyRows;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Watches the schemes that fit a topic as well as the one named. Two that agree at 8 partitions may
 * part at 12, and then a forecast for 12 rests on a guess.
 */
final class Rivals implements Serializable {
  private final Basis basis;
  private final int[] counts;
  private final boolean[] parted;

  Rivals(Basis basis, int[] counts) {
    this.basis = basis;
    this.counts = counts;
    this.parted = new boolean[basis.alsoFits().size()];
  }

  /** Takes a key with its hash and its partition at each of the counts. */
  void add(KeyRows key, int ownHash, int[] placed) {
    for (int i = 0; i < parted.length; i++) {
      if (!parted[i]) {
        Scheme rival = basis.alsoFits().get(i);
        int hash = basis.hash(rival, key);
        // Two that agree at the highest count divide the same number, and so agree at every count.
        boolean alike =
            rival.reduce(hash, Integer.MAX_VALUE)
                == basis.scheme().reduce(ownHash, Integer.MAX_VALUE);
        for (int c = 0; c < counts.length && !alike; c++) {
          parted[i] |= rival.reduce(hash, counts[c]) != placed[c];
        }
      }
    }
  }

  void merge(Rivals other) {
    for (int i = 0; i < parted.length; i++) {
      parted[i] |= other.parted[i];
    }
  }

  Optional<Finding> finding(String where) {
    List<Scheme> schemes =
        IntStream.range(0, parted.length)
            .filter(i -> parted[i])
            .mapToObj(basis.alsoFits()::get)
            .toList();
    if (schemes.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.warning(
            "scheme-ambiguous",
            ("The records fit %s as well as %s, but would be placed differently %s. The forecast"
                    + " is for %s, the commonest.")
                .formatted(Words.list(schemes), basis.scheme(), where, basis.scheme()),
            "Name the producers' scheme with --scheme; 'kpart clients' lists them."));
  }
}
