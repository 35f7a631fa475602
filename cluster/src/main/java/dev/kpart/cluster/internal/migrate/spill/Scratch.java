package dev.kpart.cluster.internal.migrate.spill;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.TempDirectory;
import dev.kpart.internal.table.TableOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The memory and the temporary directory of one run. The directory is made on first use. */
public final class Scratch implements AutoCloseable {
  private final Path parent;
  private final long sorterBytes;
  private @Nullable TempDirectory directory;
  private long files;

  /** Gives each {@link Sorter} about {@code sorterBytes} of heap. */
  public Scratch(Path parent, long sorterBytes) {
    this.parent = parent;
    this.sorterBytes = sorterBytes;
  }

  /** Leaves room for a key table beside the few sorters that are full at once. */
  public static Scratch of(TableOptions options) {
    return new Scratch(options.tmpDir(), options.memoryBytes() / 6);
  }

  long sorterBytes() {
    return sorterBytes;
  }

  synchronized Path newFile() {
    if (directory == null) {
      directory = new TempDirectory(parent);
    }
    return directory.path().resolve("spool-" + files++);
  }

  synchronized RuntimeException failure(IOException cause) {
    return requireNonNull(directory).failure(cause);
  }

  @Override
  public synchronized void close() {
    if (directory != null) {
      directory.close();
    }
  }
}
