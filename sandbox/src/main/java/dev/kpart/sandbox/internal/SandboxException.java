package dev.kpart.sandbox.internal;

import org.jspecify.annotations.Nullable;

/** A sandbox did not start, or did not do what it was asked. */
public final class SandboxException extends RuntimeException {
  SandboxException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
