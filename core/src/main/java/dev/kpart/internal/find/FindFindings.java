package dev.kpart.internal.find;

import dev.kpart.Finding;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.KeyEncoding;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import dev.kpart.internal.keys.Canonicalizer;
import dev.kpart.internal.keys.WireFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What to say of the places and spellings in which a key was found, or of finding none. */
final class FindFindings {
  private FindFindings() {}

  static List<Finding> of(SearchPlan plan, String topic, List<Spelling> found) {
    if (found.isEmpty()) {
      return wrongKeyType(plan).stream().toList();
    }
    List<Finding> findings = new ArrayList<>();
    List<Spelling> same = found.stream().filter(s -> s.match() != Match.CASE_OR_SPACES).toList();
    long encodings = same.stream().map(Spelling::key).distinct().count();
    boolean apart = same.stream().map(Spelling::partition).distinct().count() > 1;
    String why = "See why with:\n  kpart audit -t " + Words.shellWord(topic);
    if (encodings > 1) {
      boolean schemas = same.stream().anyMatch(spelling -> spelling.schemaId() != null);
      findings.add(
          Finding.warning(
              "lookalike-keys",
              "One key, "
                  + encodings
                  + " encodings"
                  + (schemas ? " (unless its schema ids stand for different kinds of entity)" : "")
                  + (apart
                      ? ": Kafka keeps no order between their partitions."
                      : ": Kafka takes them for different keys."),
              why));
    } else if (apart) {
      findings.add(
          Finding.warning(
              "split-keys",
              "This key is in more than one partition, so consumers may see another order than"
                  + " the timestamps here give.",
              why));
    }
    if (same.size() < found.size()) {
      findings.add(
          Finding.warning(
              "lookalike-keys",
              "Keys that differ in letter case or surrounding spaces are included; they may be"
                  + " other entities.",
              null));
    }
    return findings;
  }

  static Finding reordered(long records, int partition, List<TimeReversal.Stamp> example) {
    return Finding.warning(
        "reordered-in-partition",
        Words.count(records, "record", "is", "are")
            + " stamped earlier than one that came before in the same partition. The list here is"
            + " in time order, but consumers of p"
            + partition
            + " get this order:"
            + example.stream()
                .map(
                    stamp ->
                        "\n  offset "
                            + stamp.offset()
                            + "  "
                            + Words.exactTime(Instant.ofEpochMilli(stamp.timestamp())))
                .collect(Collectors.joining()),
        "The likely causes are retries without idempotence (set enable.idempotence=true), and"
            + " several writers of one key (let one send it). If the timestamps are event times or"
            + " come from different clocks, the order may be right.");
  }

  /** Text never matches a binary key, and the search alone would not say so. */
  private static Optional<Finding> wrongKeyType(SearchPlan plan) {
    KeyEncoding encoding = plan.traits().encoding();
    if (encoding == null || plan.query().encoding() != Query.Encoding.PLAIN) {
      return Optional.empty();
    }
    byte[] key = plan.query().key().bytes();
    boolean text = Utf8.isText(key, 0, key.length);
    boolean json = text && key.length > 0 && Canonicalizer.opensJson(key[0]);
    String retry =
        switch (encoding.kind()) {
          case LONG -> text || key.length != Long.BYTES ? "--key-type long" : null;
          case INT -> text || key.length != Integer.BYTES ? "--key-type int" : null;
          case WIRE_FORMAT ->
              WireFormat.schemaId(key, 0, key.length) < 0
                  ? "--key-type avro --key-schema FILE"
                  : null;
          case BINARY -> text ? "--key-type hex" : null;
          case JSON, CONNECT_JSON ->
              json ? null : "the whole JSON key, in any spacing or field order";
          case TEXT, JSON_STRING -> text ? null : "--key-type string";
        };
    String message =
        "Most keys here look like "
            + encoding.kind().title()
            + " keys, and the one given does not. One of the keys is\n  "
            + plan.traits().example();
    return Optional.ofNullable(retry)
        .map(how -> Finding.warning("key-type", message, "Try again with " + how + "."));
  }
}
