package dev.kpart.internal.report;

/** A label's colour. It only repeats what the label says. */
public enum Tone {
  PLAIN,
  GOOD,
  WARN,
  BAD
}
