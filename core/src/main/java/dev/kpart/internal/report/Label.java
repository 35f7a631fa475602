package dev.kpart.internal.report;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;

/** A word in capitals, such as FAIL, which a page shows as a badge. */
public record Label(String word, Tone tone) {

  public static Label of(Verdict verdict) {
    return switch (verdict) {
      case PROBLEMS -> new Label("FAIL", Tone.BAD);
      case INCONCLUSIVE -> new Label("INCONCLUSIVE", Tone.WARN);
      case OK -> new Label("OK", Tone.GOOD);
    };
  }

  public static Label of(Finding.Severity severity) {
    return switch (severity) {
      case ERROR -> new Label("ERROR", Tone.BAD);
      case WARNING -> new Label("WARN", Tone.WARN);
      case INFO -> new Label("NOTE", Tone.PLAIN);
    };
  }

  @Override
  public String toString() {
    return word;
  }
}
