package dev.kpart;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One thing that an analysis has to say.
 *
 * @param code a stable name for scripts, such as {@code mixed-schemes}
 * @param severity how much it matters
 * @param message what was seen
 * @param fix what to do about it, if kpart can tell
 * @param subject what it is about, such as a scheme or a group, so that code and subject identify
 *     it from one run to the next; null where the code alone does
 * @param steps for kpart's own use; the message and the fix say all that it holds
 */
public record Finding(
    String code,
    Severity severity,
    String message,
    @Nullable String fix,
    @Nullable String subject,
    @Nullable Steps steps)
    implements Serializable {

  /** Makes a finding from its words alone. */
  public Finding(
      String code,
      Severity severity,
      String message,
      @Nullable String fix,
      @Nullable String subject) {
    this(code, severity, message, fix, subject, null);
  }

  /** The flags and commands that a finding names, in a form that kpart's page can act on. */
  public interface Steps extends Serializable {}

  /** Returns the same finding with this subject. */
  public Finding about(Object what) {
    return new Finding(code, severity, message, fix, what.toString(), steps);
  }

  /** Most serious first. */
  public enum Severity {
    /** Something is broken. */
    ERROR,
    /** Something may be broken, or will be. */
    WARNING,
    /** Worth knowing. */
    INFO
  }

  /** Returns an error. */
  public static Finding error(String code, String message, @Nullable String fix) {
    return new Finding(code, Severity.ERROR, message, fix, null);
  }

  /** Returns a warning. */
  public static Finding warning(String code, String message, @Nullable String fix) {
    return new Finding(code, Severity.WARNING, message, fix, null);
  }

  /** Returns a remark. */
  public static Finding info(String code, String message, @Nullable String fix) {
    return new Finding(code, Severity.INFO, message, fix, null);
  }
}
