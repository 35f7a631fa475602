package dev.kpart.internal;

import org.jspecify.annotations.Nullable;

/** The cluster or the disk failed, so there is no result to trust. */
public class IncompleteException extends RuntimeException {
  private final Prose prose;

  public IncompleteException(CharSequence message) {
    this(message, null);
  }

  public IncompleteException(CharSequence message, @Nullable Throwable cause) {
    super(message.toString(), cause);
    prose = Prose.from(message);
  }

  /** Returns the message with its next steps. */
  public Prose prose() {
    return prose;
  }
}
