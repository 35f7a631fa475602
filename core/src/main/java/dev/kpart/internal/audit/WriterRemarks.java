package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.hash.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What is worth knowing about the writers named, beside what they broke. */
final class WriterRemarks {
  private WriterRemarks() {}

  static List<Finding> list(Writers writers) {
    List<Writer> named = writers.list();
    List<Finding> remarks = new ArrayList<>();
    named.stream().filter(Writer::tentative).map(WriterRemarks::tentative).forEach(remarks::add);
    named.stream()
        .map(Writer::scheme)
        .distinct()
        .filter(scheme -> Recipe.of(scheme).isMistake())
        .map(WriterRemarks::knownMistake)
        .forEach(remarks::add);
    named.stream()
        .filter(writer -> writer.windowSuffix() > 0)
        .findFirst()
        .map(WriterRemarks::windowed)
        .ifPresent(remarks::add);
    named.stream()
        .map(Writer::printedAs)
        .filter(Objects::nonNull)
        .findFirst()
        .map(WriterRemarks::printed)
        .ifPresent(remarks::add);
    if (writers.partitions() == null && writers.census.keys > 0) {
      remarks.add(unknownCount(writers));
    }
    return remarks;
  }

  private static Finding tentative(Writer writer) {
    return Finding.info(
        "tentative-writer",
        writer.scheme()
            + " at "
            + writer.partitions()
            + " partitions fits some records better than chance, but too much else is"
            + " unexplained to be sure of it.",
        null);
  }

  private static Finding knownMistake(Scheme scheme) {
    return Finding.warning(
        "known-mistake",
        scheme + " is " + scheme.usedBy() + ". It does not agree with the client it imitates.",
        "Test the port with 'kpart vectors'. Correcting it moves keys: let consumers catch up"
            + " first.");
  }

  private static Finding windowed(Writer writer) {
    return Finding.info(
        "windowed-keys",
        "These are Kafka Streams windowed keys: each is hashed without its last "
            + writer.windowSuffix()
            + " bytes, the window.",
        null);
  }

  private static Finding printed(KeyType type) {
    return Finding.info(
        "printed-keys",
        "The dump shows digits, but they were hashed as a binary "
            + Words.of(type)
            + ": a deserializer printed them as text.",
        "Pass --key-type "
            + Words.of(type)
            + ", or keep the bytes with:\n  kcat -C -e -q -J -t TOPIC");
  }

  private static Finding unknownCount(Writers writers) {
    List<Integer> fitting = writers.fittingCounts();
    return Finding.info(
        "unknown-count",
        "The partition count cannot be told from this dump"
            + (fitting.size() > 1 ? ": " + Words.list(fitting, 6) + " all fit" : "")
            + " (counts up to "
            + Inference.countBound(writers.census)
            + " were tried).",
        "Give it with -n.");
  }
}
