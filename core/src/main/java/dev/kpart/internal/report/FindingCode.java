package dev.kpart.internal.report;

import dev.kpart.Finding;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finding's code, with its meaning. Each feature lists its own in an enum. Scripts rely on them:
 * never rename or remove one.
 */
public interface FindingCode {
  String name();

  String meaning();

  /** Returns it as reports spell it, such as "mixed-schemes". */
  default String code() {
    return Words.of((Enum<?>) this);
  }

  default Finding error(CharSequence message, @Nullable CharSequence fix) {
    return FindingProse.of(message, fix).finding(code(), Finding.Severity.ERROR, null);
  }

  default Finding warning(CharSequence message, @Nullable CharSequence fix) {
    return FindingProse.of(message, fix).finding(code(), Finding.Severity.WARNING, null);
  }

  default Finding info(CharSequence message, @Nullable CharSequence fix) {
    return FindingProse.of(message, fix).finding(code(), Finding.Severity.INFO, null);
  }

  /** Returns an error if there is harm, and otherwise a warning. */
  default Finding errorIf(boolean harmful, CharSequence message, @Nullable CharSequence fix) {
    return harmful ? error(message, fix) : warning(message, fix);
  }

  static Finding reworded(Finding finding, CharSequence message) {
    return FindingProse.of(message, FindingProse.of(finding).fix())
        .finding(finding.code(), finding.severity(), finding.subject());
  }

  /** Returns the finding as an error, with the reason for that. */
  static Finding raised(Finding finding, String reason) {
    FindingProse prose = FindingProse.of(finding);
    return FindingProse.of(Prose.of("%s %s", prose.message(), reason), prose.fix())
        .finding(finding.code(), Finding.Severity.ERROR, finding.subject());
  }

  /** Returns the finding as a remark with nothing to do, with the reason for that. */
  static Finding lowered(Finding finding, String reason) {
    return FindingProse.of(Prose.of("%s %s", FindingProse.of(finding).message(), reason), null)
        .finding(finding.code(), Finding.Severity.INFO, finding.subject());
  }

  default boolean is(Finding finding) {
    return finding.code().equals(code());
  }

  default boolean isAmong(List<Finding> findings) {
    return findings.stream().anyMatch(this::is);
  }
}
