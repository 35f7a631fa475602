package dev.kpart.internal.report;

import dev.kpart.Finding;
import dev.kpart.internal.Prose;
import org.jspecify.annotations.Nullable;

/** A finding's message and fix, with their next steps. */
public record FindingProse(Prose message, @Nullable Prose fix) implements Finding.Steps {

  public static FindingProse of(Finding finding) {
    return finding.steps() instanceof FindingProse prose
        ? prose
        : of(finding.message(), finding.fix());
  }

  static FindingProse of(CharSequence message, @Nullable CharSequence fix) {
    return new FindingProse(Prose.from(message), fix == null ? null : Prose.from(fix));
  }

  /** Returns the message and then the fix, as for an exception. */
  public Prose joined() {
    return fix == null ? message : Prose.of("%s %s", message, fix);
  }

  Finding finding(String code, Finding.Severity severity, @Nullable String subject) {
    return new Finding(
        code,
        severity,
        message.toString(),
        fix == null ? null : fix.toString(),
        subject,
        message.hasSteps() || (fix != null && fix.hasSteps()) ? this : null);
  }
}
