package dev.kpart.benchmarks.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One process to time. A run that does not print the expected answer fails the benchmark. */
record Contender(
    String name, List<String> command, Map<String, String> environment, String expected) {
  private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  private static final double TICKS_A_SECOND = 100;

  /** The processor time is that of all the process's threads, and beside it that of the broker. */
  record Timing(double seconds, double cpuSeconds, double brokerSeconds, long peakBytes) {}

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
    double cpuBefore = cpuOfEndedChildren();
    double brokerBefore = cpuOfLiveChildren();
    long started = System.nanoTime();
    Process process = builder.start();
    long peakBytes = 0;
    while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
      peakBytes = Math.max(peakBytes, peakBytes(process));
    }
    double seconds = (System.nanoTime() - started) / 1e9;
    String printed = Files.readString(output);
    if (!Pattern.compile(expected, Pattern.DOTALL).matcher(printed).find()) {
      throw new IllegalStateException(name + " did not print " + expected + ":\n" + printed);
    }
    return new Timing(
        seconds, cpuOfEndedChildren() - cpuBefore, cpuOfLiveChildren() - brokerBefore, peakBytes);
  }

  /** The fields cutime and cstime, counted from the end of the name, which may hold spaces. */
  private static double cpuOfEndedChildren() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / TICKS_A_SECOND;
  }

  private static double cpuOfLiveChildren() {
    return ProcessHandle.current()
            .children()
            .flatMap(child -> child.info().totalCpuDuration().stream())
            .mapToLong(Duration::toMillis)
            .sum()
        / 1e3;
  }

  /** Returns the most that has been resident so far, or 0 if the process has ended. */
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
