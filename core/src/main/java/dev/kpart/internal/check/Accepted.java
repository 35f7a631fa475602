package dev.kpart.internal.check;

import dev.kpart.Finding;
import dev.kpart.internal.audit.AuditCode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A finding that a baseline accepts.
 *
 * @param subject null accepts any
 * @param overBy if its cause had stopped, the time after which a record of that cause is new; null
 *     if it is accepted even while it goes on
 */
public record Accepted(
    String code,
    @Nullable String subject,
    Finding.Severity severity,
    @Nullable Instant overBy,
    Size size) {
  /** Their subjects are keys, or parts of keys. A baseline gets committed, so it holds neither. */
  private static final Set<String> ABOUT_A_RECORD =
      Set.of(
          AuditCode.HOT_KEY.code(),
          AuditCode.PLACEHOLDER_KEY.code(),
          AuditCode.VARYING_KEY_FIELD.code());

  public static Accepted of(Measured found) {
    Finding finding = found.finding();
    Ended ended = found.ended();
    return new Accepted(
            finding.code(),
            finding.subject(),
            finding.severity(),
            ended == null ? null : ended.by(),
            ended == null ? found.size() : Size.UNKNOWN)
        .toSave();
  }

  /** Returns whether this is the same finding, no more serious and not started again. */
  public boolean matches(Measured found) {
    Finding finding = found.finding();
    return code.equals(finding.code())
        && (subject == null || subject.equals(finding.subject()))
        && finding.severity().compareTo(severity) >= 0
        && (overBy == null || isStillOver(found.ended()));
  }

  /** Returns whether it matches, and has not become far worse. */
  public boolean covers(Measured found) {
    return matches(found) && !found.size().isFarWorseThan(size);
  }

  /** Returns it with nothing from a record. */
  public Accepted toSave() {
    return ABOUT_A_RECORD.contains(code) ? new Accepted(code, null, severity, overBy, size) : this;
  }

  /** Describes it, after the name of its topic or group. */
  String line(String name) {
    // A saved share is rounded up and has a floor, so it may be above the one in the report.
    String most = size.describe().isEmpty() ? "" : ", at " + size.describe() + " or less";
    return name
        + ": "
        + code
        + (subject == null || name.endsWith(" " + subject) ? "" : " (" + subject + ")")
        + (overBy != null ? ", which has stopped" : most);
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
