package dev.kpart.internal.baseline;

import dev.kpart.Finding;
import dev.kpart.internal.check.Ended;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A finding that a baseline accepts.
 *
 * @param overBy if its cause had stopped, the time after which a record of that cause is new; null
 *     if it is accepted even while it goes on
 */
public record Accepted(
    String code, @Nullable String subject, Finding.Severity severity, @Nullable Instant overBy) {
  public static Accepted of(Finding finding, @Nullable Ended ended) {
    return new Accepted(
        finding.code(), finding.subject(), finding.severity(), ended == null ? null : ended.by());
  }

  /** Returns whether this is the same finding, no more serious and not started again. */
  public boolean covers(Finding finding, @Nullable Ended ended) {
    return code.equals(finding.code())
        && Objects.equals(subject, finding.subject())
        && finding.severity().compareTo(severity) >= 0
        && (overBy == null || isStillOver(ended));
  }

  boolean isStillOver(@Nullable Ended ended) {
    return overBy != null && ended != null && !ended.last().isAfter(overBy);
  }

  static List<Accepted> sorted(List<Accepted> findings) {
    return findings.stream()
        .distinct()
        .sorted(
            Comparator.comparing(Accepted::code)
                .thenComparing(accepted -> String.valueOf(accepted.subject)))
        .toList();
  }
}
