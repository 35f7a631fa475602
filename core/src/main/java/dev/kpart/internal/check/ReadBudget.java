package dev.kpart.internal.check;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Shares out what one check may read among its topics. */
public final class ReadBudget {
  public static final long BYTES = 1_000_000_000;

  private ReadBudget() {}

  /**
   * Returns each topic's allowance. Topics below an equal share get all that they need, and the
   * others share what those leave. With 100 to spend, 10, 200 and 900 use 10, 45 and 45.
   */
  public static Map<String, Long> share(long budget, Map<String, Long> sizes) {
    Map<String, Long> allowances = new HashMap<>();
    long left = budget;
    for (String topic : sizes.keySet().stream().sorted(Comparator.comparing(sizes::get)).toList()) {
      // A small topic may use a whole share, in case it is larger than it seemed.
      long share = left / (sizes.size() - allowances.size());
      allowances.put(topic, share);
      left -= Math.min(share, requireNonNull(sizes.get(topic)));
    }
    return allowances;
  }
}
