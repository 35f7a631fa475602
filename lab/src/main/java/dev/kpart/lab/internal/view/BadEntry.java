package dev.kpart.lab.internal.view;

import org.jspecify.annotations.Nullable;

/** Something typed that cannot be used. The page shows the message beside the field. */
public final class BadEntry extends RuntimeException {
  private final String field;

  BadEntry(String field, @Nullable String message) {
    super(message);
    this.field = field;
  }

  public String field() {
    return field;
  }
}
