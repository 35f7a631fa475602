package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.cluster.internal.RateLimit;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a read may use of this machine and of the cluster. */
final class ResourceOptions {
  private static final int MOST_THREADS = 256;
  private static final int LEAST_RATE = 1_000;
  private static final Pattern RATE =
      Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d+)?) ?([kmg]i?)?b?(?:/s)?");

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

  @Option(
      names = "--max-rate",
      paramLabel = "BYTES",
      description =
          "Read at most so much a second from the cluster, and write at most as much: such as 10MB"
              + " or 512KiB (default: no limit).")
  private @Nullable String maxRate;

  /** Returns the limit in bytes a second. */
  long maxRate() {
    if (maxRate == null) {
      return RateLimit.NONE;
    }
    Matcher rate = RATE.matcher(maxRate);
    long bytes = 0;
    if (rate.matches()) {
      String prefix = requireNonNullElse(rate.group(2), "").toLowerCase(Locale.ROOT);
      double unit =
          prefix.isEmpty()
              ? 1
              : Math.pow(prefix.endsWith("i") ? 1024 : 1000, "kmg".indexOf(prefix.charAt(0)) + 1);
      bytes = Math.round(Double.parseDouble(rate.group(1)) * unit);
    }
    if (bytes < LEAST_RATE) {
      throw new BadInputException(
          "--max-rate takes bytes a second, from 1kB up, such as 10MB or 512KiB, not "
              + Key.of(maxRate).quoted()
              + ".");
    }
    return bytes;
  }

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
