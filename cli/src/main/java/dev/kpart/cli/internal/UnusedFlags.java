package dev.kpart.cli.internal;

import dev.kpart.internal.report.ReadCode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Warns of each flag that was given without what it {@link Needs}. */
final class UnusedFlags {
  private UnusedFlags() {}

  static void warn(ParseResult parsed, Terminal terminal) {
    CommandSpec command = parsed.commandSpec();
    for (Needs needs : declared(command).toList()) {
      List<String> offered =
          Stream.of(needs.anyOf()).filter(name -> find(command, name) != null).toList();
      if (offered.isEmpty()
          || offered.stream()
              .anyMatch(name -> parsed.matchedArgs().contains(find(command, name)))) {
        continue;
      }
      for (String flag : needs.flags()) {
        if (parsed.hasMatchedOption(flag)) {
          // The key -bob is read as the flag -b ob.
          boolean mayBeKey = flag.length() == 2 && find(command, "KEY") != null;
          terminal.warn(
              ReadCode.UNUSED_FLAG.warning(
                  parsed.matchedOption(flag).longestName()
                      + " has no effect without "
                      + String.join(" or ", offered)
                      + ".",
                  mayBeKey ? "If that was a key, put -- before it." : null));
        }
      }
    }
  }

  private static Stream<Needs> declared(CommandSpec command) {
    return Stream.concat(
        Stream.ofNullable(command.userObject().getClass().getAnnotation(Needs.class)),
        command.mixins().values().stream().flatMap(UnusedFlags::declared));
  }

  private static @Nullable ArgSpec find(CommandSpec command, String name) {
    return name.startsWith("-")
        ? command.findOption(name)
        : command.positionalParameters().stream()
            .filter(word -> word.paramLabel().equals(name))
            .findFirst()
            .orElse(null);
  }
}
