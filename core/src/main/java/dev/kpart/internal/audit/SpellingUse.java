package dev.kpart.internal.audit;

import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.OffsetSpans;
import dev.kpart.internal.writers.TimeSpan;
import java.io.Serializable;
import java.util.Arrays;

/** When and where the keys with one schema id, or with one name in their envelope, were written. */
public final class SpellingUse implements Serializable {
  public final TimeSpan span = new TimeSpan();
  private final OffsetSpans offsets = new OffsetSpans();

  long keys;
  long avroStrings;
  long protobufs;

  void add(KeyRows key) {
    keys++;
    for (int row = 0; row < key.size(); row++) {
      span.add(key, row);
      offsets.add(key, row);
    }
  }

  void merge(SpellingUse other) {
    keys += other.keys;
    avroStrings += other.avroStrings;
    protobufs += other.protobufs;
    span.merge(other.span);
    offsets.merge(other.offsets);
  }

  /** One body can read as a string or as Protobuf by accident, but hardly all of them. */
  boolean allHave(DecodedKey.Syntax syntax) {
    return 10 * (syntax == DecodedKey.Syntax.PROTOBUF ? protobufs : avroStrings) >= 9 * keys;
  }

  /** Returns whether the other took over from this one, give or take a rolling deployment. */
  boolean precedes(SpellingUse later) {
    if (span.isKnown()
        && later.span.isKnown()
        && span.from < later.span.from
        && span.to < later.span.to
        && 10 * (span.to - later.span.from) <= later.span.to - span.from) {
      return true;
    }
    int[] both = offsets.partitions().filter(p -> later.offsets.end(p) > 0).toArray();
    return both.length >= 2
        && Arrays.stream(both).allMatch(p -> offsets.end(p) <= later.offsets.start(p));
  }
}
