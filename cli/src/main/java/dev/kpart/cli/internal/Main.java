package dev.kpart.cli.internal;

/** The process's entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(Kpart.run(Terminal.ofProcess(), args));
  }
}
