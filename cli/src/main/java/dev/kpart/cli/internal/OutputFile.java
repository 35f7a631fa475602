package dev.kpart.cli.internal;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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

  /** Replaces the file only when the content is whole: an earlier key list may be irreplaceable. */
  static void write(Path file, Consumer<BufferedWriter> content) {
    try {
      if (Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        writeInPlace(file, content);
        return;
      }
      // A temporary file is private, as a file with keys must be unless its owner has said
      // otherwise.
      Path part = Files.createTempFile(file.toAbsolutePath().getParent(), ".kpart-", ".part");
      part.toFile().deleteOnExit();
      try {
        if (Files.exists(file)) {
          // For its mode, owner and group.
          Files.copy(
              file, part, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        }
        writeInPlace(part, content);
        Files.move(part, file, StandardCopyOption.REPLACE_EXISTING);
      } finally {
        Files.deleteIfExists(part);
      }
    } catch (IOException e) {
      throw failure(file, e);
    } catch (UncheckedIOException e) {
      throw failure(file, e.getCause());
    }
  }

  private static void writeInPlace(Path file, Consumer<BufferedWriter> content) throws IOException {
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      content.accept(out);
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
