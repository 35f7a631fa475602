package dev.kpart.internal.audit;

import dev.kpart.Finding;
import java.util.List;

/** The outcome of an audit or comparison, the worst first. */
public enum Verdict {
  PROBLEMS,
  INCONCLUSIVE,
  OK;

  static Verdict of(List<Finding> findings, boolean isUnderstood) {
    boolean hasError =
        findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.ERROR);
    return hasError ? PROBLEMS : isUnderstood ? OK : INCONCLUSIVE;
  }
}
