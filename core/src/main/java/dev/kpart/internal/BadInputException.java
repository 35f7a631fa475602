package dev.kpart.internal;

import org.jspecify.annotations.Nullable;

/** Bad usage or input, or an unsafe action refused. The message names the cause and next step. */
public class BadInputException extends IllegalArgumentException {
  private final Prose prose;

  public BadInputException(CharSequence message) {
    this(message, null);
  }

  public BadInputException(CharSequence message, @Nullable Throwable cause) {
    super(message.toString(), cause);
    prose = Prose.from(message);
  }

  /** Returns the message with its next steps. */
  public Prose prose() {
    return prose;
  }
}
