package dev.kpart.lab.internal.view;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rewords the readers' messages, which advise the command's flags, for someone who has a form. */
final class FlagWording {
  /** The last clause of a sentence, or all of it, if it names one of kpart's flags. */
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?:; |(?<=\\. )|^)(?:(?!; |\\. ).)*?(?<="
              + " )(-n|--(?:input-format|charset|key-type|key-separator|null-literal|\\w+-column))\\b.*?(?:\\.(?="
              + " |$)|$)");

  private FlagWording() {}

  /** The field is the one whose text was being read. */
  static String of(String message, String field) {
    return message
        .lines()
        .filter(line -> !line.matches(" +--\\w+-column .*"))
        .map(
            line ->
                ADVICE
                    .matcher(line)
                    .replaceAll(
                        clause ->
                            (clause.group().startsWith("; ") ? ". " : "")
                                + advice(clause.group(1), field)))
        .collect(Collectors.joining("\n"));
  }

  private static String advice(String flag, String field) {
    boolean keys = field.equals("keys");
    return switch (flag) {
      case "-n" -> "Check \"Partitions\".";
      case "--charset" -> "Save it as UTF-8.";
      case "--key-type" ->
          keys ? "Check \"Key type\"." : "Only the command can change a dump's key type.";
      case "--input-format" -> keys ? weights() : "Check the text, or choose another \"Format\".";
      default -> keys ? weights() : "Only the command can be told of such a layout.";
    };
  }

  private static String weights() {
    return "If each whole line is one key, untick \"Lines are key,records\".";
  }
}
