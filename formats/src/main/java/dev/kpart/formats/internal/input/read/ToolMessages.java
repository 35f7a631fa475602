package dev.kpart.formats.internal.input.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** Knows the lines that kcat and the console consumer print among the records. */
public final class ToolMessages {
  private static final int LONGEST_PREFIX = 64;
  private static final Pattern PREFIX =
      Pattern.compile(
          "% (Reached|ERROR|Auto-selecting|Waiting|Group)|%\\d\\|\\d+\\.\\d+\\|"
              + "|Processed a total of \\d|Option --\\S+ is deprecated|SLF4J"
              + "|\\[\\d{4}-\\d\\d-\\d\\d [\\d:,]+] (WARN|ERROR|INFO) "
              + "|org\\.apache\\.kafka\\.\\S+Exception|The consumer rebalance protocol");

  private ToolMessages() {}

  public static boolean starts(String line) {
    return PREFIX.matcher(line).lookingAt();
  }

  public static boolean startsAt(byte[] bytes, int start, int end) {
    return start < end
        && "%POS[oT".indexOf(bytes[start]) >= 0
        && PREFIX
            .matcher(new String(bytes, start, Math.min(end - start, LONGEST_PREFIX), ISO_8859_1))
            .lookingAt();
  }
}
