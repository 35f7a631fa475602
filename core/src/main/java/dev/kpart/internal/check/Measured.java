package dev.kpart.internal.check;

import dev.kpart.Finding;
import org.jspecify.annotations.Nullable;

/**
 * A finding, with what a baseline needs to know of it.
 *
 * @param ended null unless its cause has stopped
 */
public record Measured(Finding finding, @Nullable Ended ended, Size size) {
  public static Measured of(Finding finding) {
    return new Measured(finding, null, Size.UNKNOWN);
  }

  boolean isRemark() {
    return finding.severity() == Finding.Severity.INFO;
  }

  /** Returns the same measures for a finding that is judged or worded anew. */
  Measured as(Finding other) {
    return new Measured(other, ended, size);
  }
}
