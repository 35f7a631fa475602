package dev.kpart.audit;

/** The outcome of an audit or comparison, the worst first. */
public enum Verdict {
  PROBLEMS,
  INCONCLUSIVE,
  OK
}
