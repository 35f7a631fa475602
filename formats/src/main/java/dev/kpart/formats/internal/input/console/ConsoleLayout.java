package dev.kpart.formats.internal.input.console;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which columns a console consumer printed. Their order is fixed: timestamp, partition, offset,
 * delivery count and epoch with labels, then headers, key and value with none.
 *
 * @param labels how many labelled columns each record has
 * @param separator as in {@link Head}, one character for each byte; so is the null literal
 * @param nullIsCertain whether the null literal was chosen so that no key equals it
 * @param binary whether most keys are raw bytes
 * @param keyWidth the one length of those binary keys, or 0
 */
public record ConsoleLayout(
    int labels,
    boolean hasPartition,
    String separator,
    String nullLiteral,
    boolean nullIsCertain,
    boolean hasHeaders,
    boolean hasValue,
    boolean crlf,
    boolean binary,
    int keyWidth) {
  static final String NO_HEADERS = "NO_HEADERS";

  /** The null literal that kpart's own advice uses, which needs no flag. */
  static final String ADVISED_NULL = "<NULL>";

  private static final List<Pattern> LABELS =
      Stream.of(
              "(CreateTime|LogAppendTime):-?\\d+|NO_TIMESTAMP",
              "Partition:\\d+",
              "Offset:\\d+",
              "Delivery:(\\d+|NOT_PRESENT)",
              "Epoch:(\\d+|NOT_PRESENT)")
          .map(Pattern::compile)
          .toList();

  /** A tab, or one punctuation mark or a run of it, with any spaces around. */
  private static final Pattern SEPARATOR =
      Pattern.compile("\t| *([-|,;:=#~^/@$%&*+!_\\\\>])\\1{0,7}>? *| +");

  private static final Pattern HEADERS = Pattern.compile("NO_HEADERS$|[\\w.-]+:");

  public static boolean isLabelled(String line) {
    int end = labelEnd(line);
    return end > 0 && end < line.length();
  }

  public static ConsoleLayout of(Head head, ReadOptions options) {
    List<String> lines = head.content();
    List<String> labelled = lines.stream().filter(ConsoleLayout::isLabelled).toList();
    String separator =
        options.separator() == null ? separator(labelled) : Head.raw(options.separator());
    List<String> records = labelled.isEmpty() ? lines : labelled;
    // A key can read like a label, but not in every record.
    int labels =
        labelled.isEmpty()
            ? 0
            : median(labelled.stream().mapToInt(line -> labelEnds(line, separator).size()));
    if (labels == 0 && !labelled.isEmpty()) {
      throw new BadInputException(
          Prose.of(
              "The dump's columns are not parted by %s; give the console consumer's key.separator"
                  + " with %s.",
              Key.of(Head.text(separator)).quoted(), Flag.KEY_SEPARATOR));
    }
    List<String> rests = new ArrayList<>();
    boolean hasPartition = false;
    for (String line : records) {
      List<Integer> ends = labelEnds(line, separator);
      if (ends.size() >= labels) {
        int restStart = labels == 0 ? 0 : ends.get(labels - 1);
        rests.add(line.substring(restStart));
        hasPartition |= line.substring(0, restStart).contains("Partition:");
      }
    }
    boolean hasHeaders = hasHeaders(rests, separator);
    List<String> fromKey = hasHeaders ? afterColumn(rests, separator) : rests;
    List<String> keys = fromKey.stream().map(rest -> column(rest, separator)).toList();
    boolean advised =
        keys.contains(ADVISED_NULL)
            || fromKey.stream().anyMatch(rest -> rest.endsWith(separator + ADVISED_NULL));
    String nullLiteral =
        options.nullLiteral() == null
            ? (advised ? ADVISED_NULL : "null")
            : Head.raw(options.nullLiteral());
    List<String> present = keys.stream().filter(key -> !key.equals(nullLiteral)).toList();
    boolean binary = Head.mostly(present, Head::isBinary);
    return new ConsoleLayout(
        labels,
        hasPartition,
        separator,
        nullLiteral,
        !nullLiteral.equals("null"),
        hasHeaders,
        Head.mostly(fromKey, rest -> rest.contains(separator)),
        head.isCrlf(),
        binary,
        binary ? commonLength(present) : 0);
  }

  private static int labelEnd(String line) {
    for (Pattern label : LABELS) {
      Matcher matcher = label.matcher(line);
      if (matcher.lookingAt()) {
        return matcher.end();
      }
    }
    return 0;
  }

  /** What follows the first label in every record; the shortest, since keys may start alike. */
  private static String separator(List<String> labelled) {
    List<String> found = new ArrayList<>();
    for (String line : labelled) {
      Matcher matcher = SEPARATOR.matcher(line).region(labelEnd(line), line.length());
      if (matcher.lookingAt()) {
        found.add(matcher.group());
      }
    }
    return found.stream().min(Comparator.comparingInt(String::length)).orElse("\t");
  }

  /** Returns where the column after each label starts. */
  private static List<Integer> labelEnds(String line, String separator) {
    List<Integer> ends = new ArrayList<>();
    int at = 0;
    for (Pattern label : LABELS) {
      Matcher matcher = label.matcher(line).region(at, line.length());
      if (matcher.lookingAt() && line.startsWith(separator, matcher.end())) {
        at = matcher.end() + separator.length();
        ends.add(at);
      }
    }
    return ends;
  }

  /** Headers are name:value pairs, like many keys; it takes the marker or a third column too. */
  private static boolean hasHeaders(List<String> rests, String separator) {
    List<String> firsts = rests.stream().map(rest -> column(rest, separator)).toList();
    List<String> seconds = afterColumn(rests, separator);
    return firsts.stream().allMatch(first -> HEADERS.matcher(first).lookingAt())
        && (firsts.contains(NO_HEADERS)
            || (Head.mostly(seconds, rest -> rest.contains(separator))
                && !Head.mostly(
                    seconds,
                    rest -> rest.startsWith("{\"") && !column(rest, separator).endsWith("}"))
                && !Head.mostly(seconds, rest -> Head.isBinary(column(rest, separator)))));
  }

  private static int commonLength(List<String> keys) {
    int median = median(keys.stream().mapToInt(String::length));
    return keys.stream().allMatch(key -> key.length() <= median) ? median : 0;
  }

  private static int median(IntStream values) {
    int[] sorted = values.sorted().toArray();
    return sorted[(sorted.length - 1) / 2];
  }

  private static List<String> afterColumn(List<String> texts, String separator) {
    return texts.stream()
        .filter(text -> text.contains(separator))
        .map(text -> text.substring(text.indexOf(separator) + separator.length()))
        .toList();
  }

  private static String column(String text, String separator) {
    int end = text.indexOf(separator);
    return end < 0 ? text : text.substring(0, end);
  }
}
