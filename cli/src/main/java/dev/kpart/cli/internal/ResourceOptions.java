package dev.kpart.cli.internal;

import dev.kpart.formats.internal.keys.JacksonKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a key table may use. */
final class ResourceOptions {
  private static final int MOST_THREADS = 256;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads to use (default: all cores). Results do not depend on it.")
  private @Nullable Integer threads;

  @Option(
      names = "--tmp-dir",
      paramLabel = "DIR",
      description = "Where to spill what does not fit in memory (default: the system's).")
  private @Nullable Path tmpDir;

  TableOptions options() {
    TableOptions options = TableOptions.defaults(JacksonKeys.INSTANCE);
    if (threads != null) {
      if (threads < 1 || threads > MOST_THREADS) {
        throw new BadInputException(
            "--threads must be from 1 to " + MOST_THREADS + ", but is " + threads + ".");
      }
      options = options.withThreads(threads);
    }
    if (tmpDir != null) {
      if (!Files.isDirectory(tmpDir) || !Files.isWritable(tmpDir)) {
        throw new BadInputException(
            "--tmp-dir " + tmpDir + " is not a writable directory; create it or name another.");
      }
      options = options.withTmpDir(tmpDir);
    }
    return options;
  }
}
