package dev.kpart.cli.internal;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file that a flag such as --keys-out or --html names. */
final class OutputFile {
  private OutputFile() {}

  /** Refuses a path that cannot be written, or is the input, before a long read is spent on it. */
  static void check(@Nullable Path file, @Nullable Path input) {
    if (file == null) {
      return;
    }
    Path target = Files.exists(file) ? file : file.toAbsolutePath().getParent();
    if (Files.isDirectory(file) || target == null || !Files.isWritable(target)) {
      throw new BadInputException(
          "Cannot write " + file + "; name a file in a directory that exists and is writable.");
    }
    try {
      if (input != null
          && Files.exists(file)
          && Files.exists(input)
          && Files.isSameFile(file, input)) {
        throw new BadInputException(file + " is also the input; name another file to write.");
      }
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  static void write(Path file, Consumer<BufferedWriter> content) {
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      content.accept(out);
    } catch (IOException e) {
      throw failure(file, e);
    } catch (UncheckedIOException e) {
      throw failure(file, e.getCause());
    }
  }

  private static IncompleteException failure(Path file, @Nullable IOException cause) {
    return new IncompleteException(
        "Cannot write "
            + file
            + " ("
            + (cause == null ? "" : cause.getMessage())
            + "); check the disk's space and permissions.",
        cause);
  }
}
