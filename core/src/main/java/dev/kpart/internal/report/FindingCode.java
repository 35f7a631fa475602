package dev.kpart.internal.report;

import dev.kpart.Finding;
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

  default Finding error(String message, @Nullable String fix) {
    return Finding.error(code(), message, fix);
  }

  default Finding warning(String message, @Nullable String fix) {
    return Finding.warning(code(), message, fix);
  }

  default Finding info(String message, @Nullable String fix) {
    return Finding.info(code(), message, fix);
  }

  /** Returns an error if there is harm, and otherwise a warning. */
  default Finding errorIf(boolean harmful, String message, @Nullable String fix) {
    return harmful ? error(message, fix) : warning(message, fix);
  }

  static Finding reworded(Finding finding, String message) {
    return new Finding(
        finding.code(), finding.severity(), message, finding.fix(), finding.subject());
  }

  /** Returns the finding as an error, with the reason for that. */
  static Finding raised(Finding finding, String reason) {
    return new Finding(
        finding.code(),
        Finding.Severity.ERROR,
        finding.message() + " " + reason,
        finding.fix(),
        finding.subject());
  }

  default boolean is(Finding finding) {
    return finding.code().equals(code());
  }

  default boolean isAmong(List<Finding> findings) {
    return findings.stream().anyMatch(this::is);
  }
}
