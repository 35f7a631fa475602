package dev.kpart.cluster.internal;

import java.util.Arrays;
import java.util.Optional;

/**
 * The zstd and snappy codecs are native code, which is unpacked into a temporary file on first use.
 */
public final class CodecLibraries {
  private CodecLibraries() {}

  /** Returns the cause and the fix, to follow "Cannot ...: ", if this is one's failure to load. */
  public static Optional<String> whyUnusable(Throwable failure) {
    boolean inCodec =
        Arrays.stream(failure.getStackTrace())
            .map(StackTraceElement::getClassName)
            .anyMatch(
                name ->
                    name.startsWith("com.github.luben.zstd.")
                        || name.startsWith("org.xerial.snappy."));
    if (!inCodec || !(failure instanceof Error) || failure instanceof VirtualMachineError) {
      return Optional.empty();
    }
    return Optional.of(
        "the compression library cannot be unpacked into %s and run there; free some space, or name another directory with KPART_OPTS=-Djava.io.tmpdir=DIR."
            .formatted(System.getProperty("java.io.tmpdir")));
  }
}
