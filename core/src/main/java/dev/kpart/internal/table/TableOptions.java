package dev.kpart.internal.table;

import dev.kpart.internal.keys.Canonicalizer;
import dev.kpart.internal.keys.JsonKeys;
import java.nio.file.Path;

/**
 * What a key table may use.
 *
 * @param threads how many threads fill and read it; results do not depend on this
 * @param memoryBytes roughly the heap that it may hold before it spills to disk
 * @param tmpDir where its private spill directory is made, if it needs one
 */
public record TableOptions(
    Canonicalizer canonicalizer, int threads, long memoryBytes, Path tmpDir) {
  /** All cores, two fifths of the heap, and the system's temporary directory. */
  public static TableOptions defaults(JsonKeys json) {
    Runtime runtime = Runtime.getRuntime();
    return new TableOptions(
        new Canonicalizer(json),
        runtime.availableProcessors(),
        runtime.maxMemory() / 5 * 2,
        Path.of(System.getProperty("java.io.tmpdir")));
  }

  public TableOptions withThreads(int count) {
    return new TableOptions(canonicalizer, count, memoryBytes, tmpDir);
  }

  public TableOptions withMemory(long bytes) {
    return new TableOptions(canonicalizer, threads, bytes, tmpDir);
  }

  public TableOptions withTmpDir(Path directory) {
    return new TableOptions(canonicalizer, threads, memoryBytes, directory);
  }
}
