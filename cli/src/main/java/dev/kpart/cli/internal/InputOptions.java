package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.formats.internal.input.Input;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.table.Source;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that name a key list or dump and say how to read it. */
final class InputOptions {
  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "A key list, CSV file or dump, plain or gzipped; - is standard input.")
  private @Nullable Path input;

  @Mixin private LayoutOptions layout;

  /** Returns whether -i was given, and refuses the other flags without it. */
  boolean isGiven() {
    if (input == null) {
      layout.requireNone();
    }
    return input != null;
  }

  static boolean isStandardInput(Path input) {
    return input.toString().equals("-");
  }

  /** Returns the file, or null for standard input or no input at all. */
  @Nullable Path file() {
    return input == null || isStandardInput(input) ? null : input;
  }

  List<String> keyColumns() {
    return layout.keyColumns();
  }

  /** Gives a job the opened input. */
  <T> T read(Terminal terminal, KeyOptions keys, Function<Input, T> job) {
    return layout.read(requireNonNull(input), terminal, keys, terminal.progress(), job);
  }

  /** Opens it anew at each call. The caller closes the stream. */
  Input open(Terminal terminal, KeyOptions keys) {
    return layout.open(requireNonNull(input), terminal, keys, terminal.progress());
  }

  /** Passes on each key as it is read, and then describes the input. */
  Source keys(Terminal terminal, KeyOptions keys, Input.KeyListener listener) {
    return layout.read(
        requireNonNull(input), terminal, keys, Progress.NONE, in -> in.keys(listener));
  }

  /** Opens a file, which may be a pipe: the stream of Files.newInputStream seeks, and fails. */
  static InputStream open(Path file) throws IOException {
    return new FileInputStream(file.toFile());
  }

  static BadInputException unreadable(Path file, IOException e) {
    String cause = Files.isDirectory(file) ? "it is a directory" : e.getMessage();
    return new BadInputException(
        "Cannot read "
            + file
            + ": "
            + (Files.exists(file) ? cause : "there is no such file")
            + "; check the path.",
        e);
  }
}
