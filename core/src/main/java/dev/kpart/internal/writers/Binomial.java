package dev.kpart.internal.writers;

/** How surprising a number of matches would be if each were luck. */
public final class Binomial {
  private Binomial() {}

  /** Returns a close upper bound on the chance of at least so many successes. */
  public static double tail(long successes, long trials, double chance) {
    if (successes <= trials * chance) {
      return 1;
    }
    long failures = trials - successes;
    double exactly =
        logFactorial(trials)
            - logFactorial(successes)
            - logFactorial(failures)
            + successes * Math.log(chance)
            + failures * Math.log1p(-chance);
    // Each later term is at most this fraction of the one before: a geometric series bounds them.
    double ratio = failures / (successes + 1.0) * chance / (1 - chance);
    return Math.min(1, Math.exp(exactly) / (1 - ratio));
  }

  /** Stirling's series, within 0.3% even at 1. */
  private static double logFactorial(long n) {
    return n < 2
        ? 0
        : n * Math.log((double) n) - n + Math.log(2 * Math.PI * n) / 2 + 1.0 / (12.0 * n);
  }
}
