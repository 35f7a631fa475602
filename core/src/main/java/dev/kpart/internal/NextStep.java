package dev.kpart.internal;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that the user can do next, as a part of some {@link Prose}. Its {@code toString} is how
 * the command puts it; the lab's page names a control or links to a view instead.
 */
public sealed interface NextStep extends Serializable {

  static RunCommand run(String command) {
    return new RunCommand(command, List.of(), Map.of());
  }

  /**
   * Doing the same again with other options.
   *
   * @param verb such as "add"; empty where the sentence needs only the option's name
   * @param values for each flag; empty to leave it to the user
   */
  record SetFlag(String verb, List<Flag> flags, List<String> values, boolean leftOut)
      implements NextStep {

    /** A page has verbs of its own, so the verb belongs to the step and not to the sentence. */
    public SetFlag after(String verb) {
      return new SetFlag(verb, flags, values, leftOut);
    }

    public SetFlag and(SetFlag other) {
      return new SetFlag(
          verb,
          Stream.concat(flags.stream(), other.flags.stream()).toList(),
          Stream.concat(values.stream(), other.values.stream()).toList(),
          leftOut);
    }

    @Override
    public String toString() {
      return (verb
              + " "
              + IntStream.range(0, flags.size())
                  .mapToObj(
                      i ->
                          flags.get(i)
                              + (values.get(i).isEmpty()
                                  ? ""
                                  : " " + Words.shellWord(values.get(i))))
                  .collect(Collectors.joining(values.get(0).isEmpty() ? " and " : " ")))
          .strip();
    }
  }

  /** Running one of kpart's commands. An option without a value has an empty one. */
  record RunCommand(String command, List<String> operands, Map<Flag, String> options)
      implements NextStep {

    public RunCommand on(String... words) {
      return new RunCommand(command, List.of(words), options);
    }

    public RunCommand with(Flag flag) {
      return with(flag, flag.placeholder());
    }

    public RunCommand with(Flag flag, Object value) {
      Map<Flag, String> more = new LinkedHashMap<>(options);
      more.put(flag, value.toString());
      return new RunCommand(command, operands, more);
    }

    /** Leaves the option out if the value is null or empty. */
    public RunCommand withAny(Flag flag, @Nullable Object value) {
      return value == null || value.equals("") ? this : with(flag, value);
    }

    /** Returns the command once a step has been taken. */
    public RunCommand after(SetFlag step) {
      Map<Flag, String> changed = new LinkedHashMap<>(options);
      for (int i = 0; i < step.flags().size(); i++) {
        Flag flag = step.flags().get(i);
        String value = step.values().get(i);
        changed.remove(flag);
        if (!step.leftOut()) {
          changed.put(flag, value.isEmpty() ? flag.placeholder() : value);
        }
      }
      return new RunCommand(command, operands, changed);
    }

    /** Returns the line to paste, with more flags that are quoted already. */
    public String line(String moreFlags) {
      StringBuilder flags = new StringBuilder();
      options.forEach(
          (flag, value) ->
              flags
                  .append(' ')
                  .append(flag)
                  .append(flag.placeholder().isEmpty() ? "" : " " + Words.shellWord(value)));
      return "kpart "
          + command
          + flags
          + moreFlags
          + (operands.stream().anyMatch(word -> word.startsWith("-")) ? " --" : "")
          + operands.stream()
              .map(word -> " " + Words.shellWord(word))
              .collect(Collectors.joining());
    }

    @Override
    public String toString() {
      return line("");
    }
  }
}
