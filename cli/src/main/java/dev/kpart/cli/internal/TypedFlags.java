package dev.kpart.cli.internal;

import dev.kpart.internal.Words;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The flags that a command was given, written out again for other people to read. */
record TypedFlags(ParseResult parsed) {
  private static final String HIDDEN = "(hidden)";

  /** Any other client property may hold a secret, whatever it is called. */
  private static final Set<String> HARMLESS_PROPERTIES =
      Set.of(
          "bootstrap.servers",
          "client.id",
          "security.protocol",
          "sasl.mechanism",
          "sasl.mechanisms");

  private static final Pattern LOGIN_IN_URL = Pattern.compile("(?<=://).*@");

  static TypedFlags of(CommandSpec command) {
    return new TypedFlags(command.commandLine().getParseResult());
  }

  @Nullable String value(String flag) {
    OptionSpec option = parsed.matchedOption(flag);
    return option == null ? null : option.originalStringValues().get(0);
  }

  /** Returns the flags whose long names pass a test, each after a space, and without secrets. */
  String shown(Predicate<String> wanted) {
    StringBuilder line = new StringBuilder();
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      if (!wanted.test(option.longestName())) {
        continue;
      }
      for (String value : option.originalStringValues()) {
        line.append(' ').append(option.shortestName());
        if (option.arity().max() > 0) {
          line.append(' ').append(Words.shellWord(withoutSecrets(option, value)));
        }
      }
    }
    return line.toString();
  }

  private static String withoutSecrets(OptionSpec option, String value) {
    String name = value.split("=", 2)[0];
    if (option.longestName().equals("--command-property") && !HARMLESS_PROPERTIES.contains(name)) {
      return name + "=" + HIDDEN;
    }
    return LOGIN_IN_URL.matcher(value).replaceAll(HIDDEN + "@");
  }
}
