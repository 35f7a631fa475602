package dev.kpart.internal;

import org.jspecify.annotations.Nullable;

/** The cluster or the disk failed, so there is no result to trust. */
public class IncompleteException extends RuntimeException {
  public IncompleteException(String message) {
    super(message);
  }

  public IncompleteException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
