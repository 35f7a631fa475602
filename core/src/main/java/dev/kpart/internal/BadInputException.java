package dev.kpart.internal;

import org.jspecify.annotations.Nullable;

/** Bad usage or input, or an unsafe action refused. The message names the cause and next step. */
public class BadInputException extends IllegalArgumentException {
  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
