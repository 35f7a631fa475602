package dev.kpart.cli.internal;

import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;

final class UnusedFlags {
  private static final Set<String> READ_A_TOPIC_OR_A_FILE =
      Set.of("audit", "skew", "grow", "copartition");
  private static final String[] KEY_FLAGS = {
    "--key-type", "--key-schema", "--schema-id", "--key-subject"
  };

  private UnusedFlags() {}

  /** Login flags are left out: with a file they may still name the registry. */
  static void warn(CommandSpec command, Terminal terminal) {
    TypedFlags typed = TypedFlags.of(command);
    boolean hasTopic = typed.value("--topic") != null;
    if (READ_A_TOPIC_OR_A_FILE.contains(command.name())) {
      boolean hasFile = typed.value("--input") != null;
      if (!hasFile) {
        typed.warnUnused(
            terminal,
            "without -i, since a topic's keys are read as the bytes that they are",
            KEY_FLAGS);
      }
      if (!hasTopic && (hasFile || command.name().equals("grow"))) {
        typed.warnUnused(terminal, "unless a topic is read", "--bootstrap-server");
      }
    } else if (command.name().equals("find") && typed.parsed().matchedPositionals().isEmpty()) {
      typed.warnUnused(terminal, "without a key", KEY_FLAGS);
    } else if (command.name().equals("watch") && typed.value("--port") == null) {
      typed.warnUnused(terminal, "without --port", "--bind");
    }
  }
}
