package dev.kpart.internal.report;

import dev.kpart.internal.NextStep;
import org.jspecify.annotations.Nullable;

/** What a table can hold that a terminal and a page draw differently. */
public sealed interface Cell {

  /**
   * A value on a scale from 0 to {@code most}, which is {@code width} characters in a terminal.
   *
   * @param mark where a line crosses it, such as the ideal
   */
  record Bar(double value, double most, @Nullable Double mark, int width) implements Cell {}

  /** Text or a key of which a terminal shows only so many characters. */
  record Clipped(Object whole, int width) implements Cell {}

  /** A partition's number. */
  record Partition(int number) implements Cell {}

  /** A name that leads to a view, on a page that has one for this command. */
  record Linked(String name, NextStep.RunCommand command) implements Cell {}

  static Cell bar(double value, double most, int width) {
    return new Bar(value, most, null, width);
  }

  static Cell clipped(Object whole, int width) {
    return new Clipped(whole, width);
  }

  static Cell partition(int number) {
    return new Partition(number);
  }
}
