package dev.kpart.cli.internal;

import dev.kpart.internal.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the shell completion script to the file named. The build runs it. */
public final class Completion {
  private Completion() {}

  public static void main(String[] args) throws IOException {
    Files.writeString(
        Path.of(args[0]),
        AutoComplete.bash("kpart", Kpart.commandLine(Terminal.ofProcess()))
            + Resources.text(Completion.class, "profiles.bash"));
  }
}
