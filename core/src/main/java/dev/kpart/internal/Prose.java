package dev.kpart.internal;

import dev.kpart.Key;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sentences that name no flag themselves, with {@link NextStep}s among their words. As text, it is
 * what the command prints. Joining it to other text with + loses the steps; {@link #of} keeps them.
 *
 * @param parts text, steps, and keys, which a page can show better than as text
 */
public record Prose(List<Object> parts) implements CharSequence, Serializable {

  /** Puts a value in place of each %s. An exception stands for its message. */
  public static Prose of(String template, @Nullable Object... values) {
    String[] between = template.split("%s", -1);
    if (between.length != values.length + 1) {
      throw new IllegalArgumentException(values.length + " values for: " + template);
    }
    List<Object> parts = new ArrayList<>(List.of(between[0]));
    for (int i = 0; i < values.length; i++) {
      parts.addAll(from(values[i]).parts);
      parts.add(between[i + 1]);
    }
    return new Prose(List.copyOf(parts));
  }

  /** Returns any one value that {@link #of} takes, as prose. */
  public static Prose from(@Nullable Object value) {
    if (value instanceof Prose prose) {
      return prose;
    } else if (value instanceof BadInputException e) {
      return e.prose();
    } else if (value instanceof IncompleteException e) {
      return e.prose();
    } else if (value instanceof Throwable e) {
      return from(e.getMessage());
    } else if (value instanceof Flag flag) {
      return from(flag.to(""));
    }
    return new Prose(
        List.of(value instanceof NextStep || value instanceof Key ? value : String.valueOf(value)));
  }

  public boolean hasSteps() {
    return parts.stream().anyMatch(NextStep.class::isInstance);
  }

  @Override
  public String toString() {
    return parts.stream().map(Object::toString).collect(Collectors.joining());
  }

  @Override
  public int length() {
    return toString().length();
  }

  @Override
  public char charAt(int index) {
    return toString().charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return toString().substring(start, end);
  }
}
