package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.row;
import static dev.kpart.cli.internal.Manual.table;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Every command and flag as Markdown, in the words of the help. */
final class FlagReference {
  /** A flag that so many commands take with one meaning is described only once. */
  private static final int SHARED_BY = 3;

  private FlagReference() {}

  static String text() {
    Collection<CommandLine> commands = Manual.parser().getSubcommands().values();
    List<String> all =
        commands.stream()
            .flatMap(command -> flags(command.getCommandSpec()))
            .map(FlagReference::describe)
            .toList();
    List<String> shared =
        all.stream()
            .distinct()
            .filter(flag -> all.stream().filter(flag::equals).count() >= SHARED_BY)
            .toList();
    return commands.stream().map(c -> section(c.getCommandSpec(), shared)).collect(joining())
        + "## Shared flags\n\n"
        + table("Flag, Meaning", shared.stream());
  }

  private static String section(CommandSpec command, List<String> shared) {
    List<String> own =
        Stream.concat(command.positionalParameters().stream(), flags(command))
            .map(FlagReference::describe)
            .filter(flag -> !shared.contains(flag))
            .toList();
    List<String> others =
        flags(command)
            .filter(flag -> shared.contains(describe(flag)))
            .map(OptionSpec::longestName)
            .toList();
    return "## kpart %s\n\n%s\n\n```sh\n%s\n```\n\n%s%s"
        .formatted(
            command.name(),
            prose(command.usageMessage().description()),
            Stream.of(command.usageMessage().footer()).map(String::strip).collect(joining("\n")),
            own.isEmpty() ? "" : table("Flag, Meaning", own.stream()) + "\n",
            others.isEmpty()
                ? ""
                : "[Shared flags](#shared-flags): " + Manual.codes(others) + ".\n\n");
  }

  private static Stream<OptionSpec> flags(CommandSpec command) {
    return command.options().stream()
        .filter(o -> !o.hidden() && !o.usageHelp() && !o.versionHelp());
  }

  private static String describe(ArgSpec argument) {
    String name =
        argument instanceof OptionSpec flag
            ? String.join("`, `", flag.names())
                + (flag.arity().max() == 0 ? "" : " " + flag.paramLabel())
                + (flag.splitRegex().isEmpty() ? "" : ",...")
            : argument.paramLabel();
    return row(
        "`" + name + "`",
        prose(argument.description()) + (argument.required() ? " Required." : ""));
  }

  private static String prose(String[] lines) {
    return String.join(" ", lines).replace("%%", "%").replace("<", "&lt;").replace("*", "\\*");
  }
}
