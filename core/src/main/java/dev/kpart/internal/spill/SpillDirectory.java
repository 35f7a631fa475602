package dev.kpart.internal.spill;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A directory that only this user can read, made on first use and removed on close and on Ctrl-C.
 */
public final class SpillDirectory implements AutoCloseable {
  private final Path parent;
  private final long memoryBytes;
  private final Thread onExit = new Thread(this::delete);
  private final Set<SpillFile> files = ConcurrentHashMap.newKeySet();
  private @Nullable Path path;

  /** Lets each of its users hold about {@code memoryBytes} of heap before it spills. */
  public SpillDirectory(Path parent, long memoryBytes) {
    this.parent = parent;
    this.memoryBytes = memoryBytes;
  }

  long memoryBytes() {
    return memoryBytes;
  }

  @Override
  public void close() {
    if (path == null) {
      return;
    }
    List.copyOf(files).forEach(SpillFile::close);
    delete();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running and finds nothing left.
    }
  }

  /** Returns the directory, which it makes if this is its first use. */
  public synchronized Path path() {
    if (path == null) {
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
    return path;
  }

  Path newPath(SpillFile file) throws IOException {
    files.add(file);
    return Files.createTempFile(path(), "spill-", "");
  }

  void forget(SpillFile file) {
    files.remove(file);
  }

  /** Explains a failed read or write in this directory, most often a full disk. */
  IncompleteException failure(IOException cause) {
    return new IncompleteException(
        "Cannot use temporary files in %s (%s); free some space there or name another directory with --tmp-dir."
            .formatted(parent, cause.getMessage()),
        cause);
  }

  private synchronized void delete() {
    try (Stream<Path> all = Files.walk(requireNonNull(path))) {
      all.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException | UncheckedIOException alreadyGone) {
      // Nothing more can be done for a directory that cannot be listed.
    }
  }
}
