package dev.kpart.internal.table;

import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.file.Path;
import java.time.Clock;

/**
 * What a key table, and an analysis of it, may use.
 *
 * @param threads how many threads fill and read it; results do not depend on this
 * @param memoryBytes roughly the heap that it may hold before it spills to disk
 * @param tmpDir where its private spill directory is made, if it needs one
 * @param clock tells which timestamps are in the future
 */
public record TableOptions(
    KeyCodecs codecs, int threads, long memoryBytes, Path tmpDir, Clock clock) {
  /** All cores, two fifths of the heap, and the system's temporary directory and clock. */
  public static TableOptions defaults(JsonKeys json) {
    Runtime runtime = Runtime.getRuntime();
    return new TableOptions(
        new KeyCodecs(json),
        runtime.availableProcessors(),
        runtime.maxMemory() / 5 * 2,
        Path.of(System.getProperty("java.io.tmpdir")),
        Clock.systemUTC());
  }

  /** Makes room for sorters, of which a few may be full at once beside a key table. */
  public SpillDirectory sorterSpace() {
    return new SpillDirectory(tmpDir, memoryBytes / 6);
  }

  public TableOptions withCodecs(KeyCodecs others) {
    return new TableOptions(others, threads, memoryBytes, tmpDir, clock);
  }

  public TableOptions withThreads(int count) {
    return new TableOptions(codecs, count, memoryBytes, tmpDir, clock);
  }

  public TableOptions withMemory(long bytes) {
    return new TableOptions(codecs, threads, bytes, tmpDir, clock);
  }

  public TableOptions withTmpDir(Path directory) {
    return new TableOptions(codecs, threads, memoryBytes, directory, clock);
  }

  public TableOptions withClock(Clock other) {
    return new TableOptions(codecs, threads, memoryBytes, tmpDir, other);
  }
}
