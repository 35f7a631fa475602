package dev.kpart.cli.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the shell completion script to the file named. The build runs it. */
public final class Completion {
  private Completion() {}

  public static void main(String[] args) throws IOException {
    try (InputStream profiles = Completion.class.getResourceAsStream("profiles.bash")) {
      Files.writeString(
          Path.of(args[0]),
          AutoComplete.bash("kpart", Kpart.commandLine(Terminal.ofProcess()))
              + new String(profiles.readAllBytes(), StandardCharsets.UTF_8));
    }
  }
}
