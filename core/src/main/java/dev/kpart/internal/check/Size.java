package dev.kpart.internal.check;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a topic a finding concerns, in shares, so that more traffic of the same kind is no
 * larger. Either is null if it says nothing of this finding.
 */
public record Size(@Nullable Double records, @Nullable Double keys) {
  public static final Size UNKNOWN = new Size(null, null);

  private static final int WORSE_FOR_RECORDS = 3;

  /** One steady cause reaches more and more keys, so it takes more of them to be worse. */
  private static final int WORSE_FOR_KEYS = 10;

  /** On a topic of some size, fewer than this may be chance, and count as this many. */
  private static final int FEWEST = 10;

  public Size {
    for (Double share : Arrays.asList(records, keys)) {
      if (share != null && !(share > 0 && share <= 1)) {
        throw new BadInputException("a share must be above 0 and at most 1, but is " + share);
      }
    }
  }

  /** Rounds up to two digits, so that a saved file is easy to read. */
  static @Nullable Double share(long some, long all) {
    return some == 0 || all == 0
        ? null
        : Double.valueOf(
            BigDecimal.valueOf(
                    Math.min(1, (double) Math.max(some, Math.min(FEWEST, all / 100)) / all))
                .round(new MathContext(2, RoundingMode.UP))
                .doubleValue());
  }

  public boolean isFarWorseThan(Size accepted) {
    return isWorse(records, accepted.records, WORSE_FOR_RECORDS)
        || isWorse(keys, accepted.keys, WORSE_FOR_KEYS);
  }

  /** "12% of the records and 3% of the keys"; empty if it is unknown. */
  public String describe() {
    List<String> parts = new ArrayList<>();
    if (records != null) {
      parts.add(Words.finePercent(records) + " of the records");
    }
    if (keys != null) {
      parts.add(Words.finePercent(keys) + " of the keys");
    }
    return String.join(" and ", parts);
  }

  /** Compares the odds, which can still treble where a share of a half cannot. */
  private static boolean isWorse(@Nullable Double now, @Nullable Double before, int times) {
    return now != null
        && before != null
        && now > 1.25 * before
        && now * (1 - before) >= times * before * (1 - now);
  }
}
