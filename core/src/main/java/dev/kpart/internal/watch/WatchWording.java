package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.Fact;
import dev.kpart.internal.audit.KeyFindings;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.writers.KnownWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a watch's alarms, and what keeps it from seeing. */
public final class WatchWording {
  private WatchWording() {}

  /** Returns an alarm's findings. A second hash is always among them as {@code mixed-schemes}. */
  public static List<Finding> of(Alarm alarm, WatchSettings settings) {
    String audit =
        "'kpart audit -t "
            + Words.shellWord(settings.topic())
            + " --all-groups' counts the keys that are split.";
    if (alarm instanceof Alarm.OtherWriter other) {
      return otherWriter(other, settings, audit);
    }
    if (alarm instanceof Alarm.Grown grown) {
      return List.of(
          AuditCode.GROWN
              .error(
                  "The partition count grew %s -> %s, which moves keys."
                      .formatted(grown.from(), grown.to()),
                  audit)
              .about(grown.to()));
    }
    if (alarm instanceof Alarm.Unexplained keys) {
      return List.of(
          AuditCode.UNEXPLAINED_KEYS.errorIf(
              keys.many(),
              "At least %s arrived where %s does not put them, and no known scheme explains that. %s"
                  .formatted(
                      Words.count(keys.keys(), "key"),
                      name(keys.expected()),
                      example(keys.example(), "belongs")),
              "A producer may ignore keys, name the partition or have its own partitioner. "
                  + audit));
    }
    if (alarm instanceof Alarm.SplitKeys split) {
      return List.of(
          AuditCode.SPLIT_KEYS.error(
              "Keys are moving between partitions, and no known scheme places them. "
                  + example(split.example(), "was"),
              audit));
    }
    if (alarm instanceof Alarm.Spellings spellings) {
      Finding found =
          requireNonNull(
              spellings.fact() instanceof Fact.LookalikeKeys
                  ? KeyFindings.of(spellings.fact())
                  : SchemaWording.of(spellings.fact()));
      return List.of(
          FindingCode.reworded(
              found,
              "In a sample of the keys: "
                  + found.message()
                  + "\nThe new spelling comes from "
                  + origin(spellings.suspect())));
    }
    Alarm.HotKey hot = (Alarm.HotKey) alarm;
    return List.of(
        AuditCode.HOT_KEY
            .warning(
                "New hot key: %s on p%s has about %s of the records; a partition's fair share is %s. They come from %s"
                    .formatted(
                        hot.key().quoted(),
                        hot.partition(),
                        Words.finePercent(hot.share()),
                        Words.finePercent(1.0 / hot.partitions()),
                        origin(hot.suspect())),
                "'kpart skew -t "
                    + Words.shellWord(settings.topic())
                    + " --since 10m' shows the load.")
            .about(hot.key()));
  }

  public static Finding behind(long records, long millis) {
    return WatchCode.WATCH_BEHIND.warning(
        "The watch is %s and %s behind, so its findings are late."
            .formatted(Words.count(records, "record"), Words.duration(millis)),
        "Give it more processor time or a higher --max-rate, or share the topics among several"
            + " watches.");
  }

  public static Finding unreadable(String reason) {
    return ReadCode.UNREADABLE.warning("The topic is not being watched. " + reason, null);
  }

  public static Finding gap(String reason) {
    return WatchCode.WATCH_GAP.warning("Some records were never judged: " + reason + ".", null);
  }

  /** "murmur2 at 12 partitions". */
  public static String name(Rule rule) {
    return rule instanceof Hashed hashed
        ? CheckWording.names(List.of(KnownWriter.of(hashed)))
        : "id % " + rule.partitions();
  }

  private static List<Finding> otherWriter(
      Alarm.OtherWriter other, WatchSettings settings, String audit) {
    Hashed expected = other.expected();
    Hashed actual = other.actual();
    String example = example(other.example(), "belongs");
    if (actual.hashesLike(expected)) {
      return List.of(
          AuditCode.GROWN
              .error(
                  "The topic's keys are hashed over %s partitions, but a producer uses %s. %s"
                      .formatted(expected.partitions(), actual.partitions(), example),
                  "A running producer notices a new count within metadata.max.age.ms (5 min). "
                      + audit)
              .about(Math.max(expected.partitions(), actual.partitions())));
    }
    String fix = SchemeAdvice.agreeWith(expected.scheme(), actual.scheme());
    List<Finding> findings = new ArrayList<>();
    if (other.expectedHasWritten()) {
      findings.add(
          AuditCode.MIXED_SCHEMES
              .error(
                  "A second hash is writing: %s, where keys have been placed by %s. %s"
                      .formatted(name(actual), name(expected), example),
                  fix)
              .about(
                  Stream.of(expected, actual)
                      .map(rule -> rule.scheme().name())
                      .sorted()
                      .collect(Collectors.joining(","))));
    }
    if (settings.expected() != null) {
      findings.add(
          AuditCode.UNEXPECTED_SCHEME
              .error(
                  "Keys are placed by %s, but %s is expected. %s"
                      .formatted(actual.scheme(), expected.scheme(), example),
                  fix)
              .about(actual.scheme()));
    } else if (!settings.known().isEmpty()) {
      findings.add(
          CheckWording.placementChanged(settings.known(), List.of(KnownWriter.of(actual))));
    }
    return findings;
  }

  private static String example(Alarm.Example record, String verb) {
    return "Key %s is on p%s at offset %s%s. Such records come from %s"
        .formatted(
            record.key().quoted(),
            record.partition(),
            record.offset(),
            record.belongsOn() < 0 ? "" : ", and " + verb + " on p" + record.belongsOn(),
            origin(record.suspect()));
  }

  private static String origin(Suspect suspect) {
    List<Long> ids = suspect.producerIds();
    RecordView.Header header = suspect.header();
    return (header == null
            ? ""
            : "the service with header " + header.name() + "=" + header.value() + ", as ")
        + (ids.isEmpty()
            ? "a producer without a producer id"
            : (ids.size() == 1 ? "producer " : "producers ") + Words.list(ids, 3))
        + (suspect.client().clients() == null ? "." : " (" + suspect.client().clients() + ").");
  }
}
