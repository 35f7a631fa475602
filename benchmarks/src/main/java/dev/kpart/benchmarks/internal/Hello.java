package dev.kpart.benchmarks.internal;

/** The peer of {@code locate}: what any Java program costs. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    System.out.println("hello");
  }
}
