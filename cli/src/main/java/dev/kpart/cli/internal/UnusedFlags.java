package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.internal.report.ReadCode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Warns of each flag that has no effect. */
final class UnusedFlags {
  private UnusedFlags() {}

  /** Of those that were given without what they {@link Needs need}. */
  static void warnBefore(ParseResult parsed, Terminal terminal) {
    CommandSpec command = parsed.commandSpec();
    for (Needs needs :
        parts(command)
            .map(part -> part.getClass().getAnnotation(Needs.class))
            .filter(Objects::nonNull)
            .toList()) {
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
              unused(
                  parsed.matchedOption(flag).longestName(),
                  String.join(" or ", offered),
                  mayBeKey ? "If that was a key, put -- before it." : null));
        }
      }
    }
  }

  /** Of those that only the records could show to be of no use. */
  static void warnAfter(ParseResult parsed, Terminal terminal) {
    if (parts(parsed.commandSpec())
        .anyMatch(part -> part instanceof KeyOptions keys && keys.hasUnusedSchema())) {
      terminal.warn(
          unused(
              "--key-schema",
              "keys that have AWS Glue's prefix or Apicurio's 8-byte id",
              "For keys with Confluent's prefix, name the registry with -r."));
    }
  }

  private static Finding unused(String flag, String without, @Nullable String fix) {
    return ReadCode.UNUSED_FLAG.warning(flag + " has no effect without " + without + ".", fix);
  }

  /** Returns the command and all its mixins. */
  private static Stream<Object> parts(CommandSpec command) {
    return Stream.concat(
        Stream.of(command.userObject()),
        command.mixins().values().stream().flatMap(UnusedFlags::parts));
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
