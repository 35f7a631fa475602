package dev.kpart.benchmarks.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One process to time. A run that does not print the expected answer fails the benchmark. */
record Contender(
    String name, List<String> command, Map<String, String> environment, String expected) {
  private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  record Timing(double seconds, long peakBytes) {}

  Contender(String name, List<String> command, String expected) {
    this(name, command, Map.of(), expected);
  }

  Contender withEnvironment(String variable, String value) {
    return new Contender(name, command, Map.of(variable, value), expected);
  }

  Timing run(Path scratch) throws IOException, InterruptedException {

    Path output = scratch.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().putAll(environment);
    long started = System.nanoTime();
    Process process = builder.start();
    long peakBytes = 0;
    while (!process.waitFor(250, TimeUnit.MILLISECONDS)) {
      peakBytes = Math.max(peakBytes, peakBytes(process));
    }
    double seconds = (System.nanoTime() - started) / 1e9;
    String printed = Files.readString(output);
    if (!Pattern.compile(expected, Pattern.DOTALL).matcher(printed).find()) {
      throw new IllegalStateException(name + " did not print " + expected + ":\n" + printed);
    }
    return new Timing(seconds, peakBytes);
  }

  /** Returns the most that has been resident so far, or 0 where Linux does not tell. */
  static long peakBytes(Process process) {
    try {
      Matcher peak =
          PEAK_MEMORY.matcher(Files.readString(Path.of("/proc", "" + process.pid(), "status")));
      return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
    } catch (IOException ended) {
      return 0;
    }
  }
}
