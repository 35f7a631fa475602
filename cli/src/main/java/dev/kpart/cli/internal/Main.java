package dev.kpart.cli.internal;

import java.util.Locale;

/** The process's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Numbers go into commands that people copy, so they must not take a locale's own digits.
    Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
    System.exit(Kpart.run(Terminal.ofProcess(), args));
  }
}
