package dev.kpart.cli.internal;

import dev.kpart.Key;
import dev.kpart.cluster.internal.CodecLibraries;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into one sentence on standard error and an exit code. */
final class Failures {
  private final Terminal terminal;

  Failures(Terminal terminal) {
    this.terminal = terminal;
  }

  /** The JVM decodes arguments by the locale, and a lost character would make another key. */
  static void rejectUndecodable(String[] args) {
    for (int i = 0; i < args.length; i++) {
      if (args[i].indexOf('\ufffd') >= 0) {
        throw new BadInputException(
            "Argument "
                + (i + 1)
                + " has bytes that this locale cannot decode; set LC_ALL=C.UTF-8, or give the key"
                + " with --key-type hex or from a file with -i.");
      }
    }
  }

  int usage(ParameterException e) {
    CommandSpec command = e.getCommandLine().getCommandSpec();
    String next = "See '" + command.qualifiedName() + " --help'.";
    if (e instanceof UnmatchedArgumentException unmatched) {
      return fail(ExitCode.BAD_INPUT, unknownArgument(unmatched, command) + " " + next);
    }
    if (e.getCause() instanceof BadInputException cause) {
      return report(cause);
    }
    // Picocli quotes the value that it rejects, and a client property may be a password.
    boolean secret = String.valueOf(e.getMessage()).contains("--command-property");
    return fail(
        ExitCode.BAD_INPUT,
        (secret ? "-X takes one client property as name=value" : e.getMessage()) + ". " + next);
  }

  private static String unknownArgument(UnmatchedArgumentException e, CommandSpec command) {
    if (command.parent() == null && !e.isUnknownOption()) {
      return "Unknown command "
          + Key.of(e.getUnmatched().get(0)).quoted()
          + "; use one of "
          + String.join(", ", command.subcommands().keySet())
          + ".";
    }
    // What is not an option is not repeated: it may be the rest of an unquoted password.
    if (!e.isUnknownOption()) {
      boolean lacksTopic =
          command.findOption("-t") != null && command.positionalParameters().isEmpty();
      return "Unexpected argument; "
          + (lacksTopic ? "name a topic with -t, and " : "")
          + "quote any value that has spaces.";
    }
    String option = e.getUnmatched().get(0).split("=", -1)[0];
    List<String> alike = option.startsWith("--") ? e.getSuggestions() : List.of();
    boolean mayBeKey =
        !option.startsWith("--")
            && command.positionalParameters().stream()
                .anyMatch(word -> word.paramLabel().equals("KEY"));
    return "Unknown option '"
        + option
        + "'"
        + (mayBeKey
            ? "; put -- before a key that starts with a dash."
            : alike.isEmpty() ? "." : "; did you mean " + String.join(" or ", alike) + "?");
  }

  int report(Throwable e) {
    if (System.getenv("KPART_DEBUG") != null) {
      e.printStackTrace(terminal.err());
    }
    String message = String.valueOf(e.getMessage());
    if (e instanceof Terminal.OutputFailure) {
      return message.contains("pipe")
          ? ExitCode.OUTPUT_CLOSED
          : print(ExitCode.INCOMPLETE, "Cannot write the output: " + message + ".");
    }
    if (e instanceof BadInputException) {
      return fail(ExitCode.BAD_INPUT, message);
    }
    if (e instanceof IncompleteException) {
      return fail(ExitCode.INCOMPLETE, message);
    }
    if (e instanceof OutOfMemoryError) {
      return fail(
          ExitCode.INCOMPLETE, "Out of memory; allow more, for example with KPART_OPTS=-Xmx4g.");
    }
    return fail(
        ExitCode.INCOMPLETE,
        CodecLibraries.whyUnusable(e)
            .map(reason -> "Cannot go on: " + reason)
            .orElse(
                "Stopped by an unexpected "
                    + e.getClass().getSimpleName()
                    + ", which is a bug; KPART_DEBUG=1 shows where."));
  }

  private int fail(int exitCode, String message) {
    try {
      terminal.out().flush();
    } catch (Terminal.OutputFailure e) {
      // The first failure is the one to report.
    }
    return print(exitCode, message);
  }

  private int print(int exitCode, String message) {
    String lines = message.lines().map(Words::escape).collect(Collectors.joining("\n"));
    terminal
        .err()
        .println((terminal.showsProgress() ? ProgressLine.ERASE : "") + "kpart: " + lines);
    return exitCode;
  }
}
