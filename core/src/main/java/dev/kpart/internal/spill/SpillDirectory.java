package dev.kpart.internal.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes private temporary files that have no name, so that not even SIGKILL leaves one behind. */
public final class SpillDirectory implements AutoCloseable {
  private final Path parent;
  private final long memoryBytes;

  private final Set<SpillFile> files = ConcurrentHashMap.newKeySet();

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
    List.copyOf(files).forEach(SpillFile::close);
  }

  FileChannel open(SpillFile file) throws IOException {
    Path path;
    try {
      path = Files.createTempFile(parent, "kpart-", "");
    } catch (IOException e) {
      throw new BadInputException(
          Prose.of(
              "Cannot create a temporary file in %s; name a writable directory with %s.",
              parent, Flag.TMP_DIR),
          e);
    }
    files.add(file);
    // On Unix this unlinks the file at once; Windows removes it when the process ends.
    return FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
  }

  void forget(SpillFile file) {
    files.remove(file);
  }

  /** Explains a failed read or write in this directory, most often a full disk. */
  IncompleteException failure(IOException cause) {
    return new IncompleteException(
        Prose.of(
            "Cannot use temporary files in %s (%s); free some space there or name another directory"
                + " with %s.",
            parent, cause, Flag.TMP_DIR),
        cause);
  }
}
