package dev.kpart.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A directory that only this user can read, removed with its files on close and on Ctrl-C. */
public final class TempDirectory implements AutoCloseable {
  private final Path path;
  private final Thread onExit = new Thread(this::delete);

  public TempDirectory(Path parent) {
    try {
      path = Files.createTempDirectory(parent, "kpart-");
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot create a temporary directory in "
              + parent
              + "; name a writable one with --tmp-dir.",
          e);
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  public Path path() {
    return path;
  }

  /** Explains a failed read or write in this directory, most often a full disk. */
  public IncompleteException failure(IOException cause) {
    return new IncompleteException(
        "Cannot use temporary files in "
            + path.getParent()
            + " ("
            + cause.getMessage()
            + "); free some space there or name another directory with --tmp-dir.",
        cause);
  }

  @Override
  public void close() {
    delete();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running and finds nothing left.
    }
  }

  private synchronized void delete() {
    try (Stream<Path> files = Files.walk(path)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException alreadyGone) {
      // Nothing more can be done for a directory that cannot be listed.
    }
  }
}
