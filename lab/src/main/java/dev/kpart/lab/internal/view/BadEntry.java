package dev.kpart.lab.internal.view;

import dev.kpart.internal.BadInputException;

/** Something typed that cannot be used. The page shows the message beside the field. */
public final class BadEntry extends BadInputException {
  private final String field;

  BadEntry(String field, CharSequence message) {
    super(message);
    this.field = field;
  }

  public String field() {
    return field;
  }
}
