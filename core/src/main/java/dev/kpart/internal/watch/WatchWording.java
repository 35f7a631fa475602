package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.check.CheckCode;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.check.Size;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.order.OrderWording;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.writers.KnownWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a watch's alarms, and what keeps it from seeing. */
public final class WatchWording {
  private WatchWording() {}

  public static List<Measured> of(Alarm alarm, WatchSettings settings) {
    Size size = alarm instanceof Alarm.HotKey hot ? new Size(hot.share(), null) : Size.UNKNOWN;
    return findings(alarm, settings).stream()
        .map(finding -> new Measured(finding, null, size))
        .toList();
  }

  private static List<Finding> findings(Alarm alarm, WatchSettings settings) {
    Prose audit =
        Prose.of(
            "'%s' counts the keys that are split.",
            NextStep.run("audit").with(Flag.TOPIC, settings.topic()).with(Flag.ALL_GROUPS));
    if (alarm instanceof Alarm.OtherWriter other) {
      return otherWriter(other, settings, audit);
    }
    if (alarm instanceof Alarm.Grown grown) {
      return List.of(CheckWording.grown(grown.from(), grown.to()));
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
      Finding found = spellings.fact().finding();
      return List.of(
          FindingCode.reworded(
              found,
              "In a sample of the keys: "
                  + found.message()
                  + "\nThe new spelling comes from "
                  + origin(spellings.suspect())));
    }
    if (alarm instanceof Alarm.OutOfSequence broken) {
      OrderWording wording = new OrderWording(broken.facts());
      Finding found = wording.outOfSequence();
      return List.of(FindingCode.reworded(found, found.message() + wording.example()));
    }
    if (alarm instanceof Alarm.NoSequence lacking) {
      return List.of(
          FieldFindings.missing(
              lacking.field(), "Order is not checked: no record has a number or a time in"));
    }
    if (alarm instanceof Alarm.NewForm form) {
      return List.of(newForm(form, settings.options().codecs().registry() != null, audit));
    }
    if (alarm instanceof Alarm.Unkeyed unkeyed) {
      return List.of(
          AuditCode.NULL_KEYS.error(
              "About %s of the records now come without a key, and so have no order across partitions. They come from %s"
                  .formatted(Words.percent(unkeyed.share()), origin(unkeyed.suspect())),
              "Have that producer send the key again."));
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
                Prose.of(
                    "'%s' shows the load.",
                    NextStep.run("skew")
                        .with(Flag.TOPIC, settings.topic())
                        .with(Flag.SINCE, "10m")))
            .about(hot.key()));
  }

  public static Finding behind(long records, long millis) {
    return WatchCode.WATCH_BEHIND.warning(
        "The watch is %s and %s behind, so its findings are late."
            .formatted(Words.count(records, "record"), Words.duration(millis)),
        Prose.of(
            "Give it more processor time or a higher %s, or share the topics among several"
                + " watches.",
            Flag.MAX_RATE));
  }

  public static Finding unreadable(String reason) {
    return ReadCode.UNREADABLE.warning("The topic is not being watched. " + reason, null);
  }

  public static Finding truncated(int partition, long from, long to) {
    return WatchCode.WATCH_GAP.warning(
        "p%s was truncated from offset %s to %s, as by an unclean leader election. Records were lost, and the watch goes on from there."
            .formatted(partition, from, to),
        null);
  }

  public static Finding recreated() {
    return CheckCode.TOPIC_GONE.warning("The topic was deleted and created again.", null);
  }

  public static Finding gap(String reason) {
    return WatchCode.WATCH_GAP.warning("Some records were never judged: " + reason + ".", null);
  }

  /** "murmur2 at 12 partitions". */
  public static String name(Rule rule) {
    return rule instanceof Hashed hashed
        ? KnownWriter.names(List.of(KnownWriter.of(hashed)))
        : "id % " + rule.partitions();
  }

  private static List<Finding> otherWriter(
      Alarm.OtherWriter other, WatchSettings settings, Prose audit) {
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
    } else if (findings.isEmpty() && settings.recreated()) {
      findings.add(
          CheckCode.PLACEMENT_CHANGED
              .error(
                  "Keys are placed by %s, but before the topic was deleted they were placed by %s. %s"
                      .formatted(name(actual), name(expected), example),
                  fix)
              .about(actual.scheme() + ":" + actual.partitions()));
    } else if (findings.isEmpty()) {
      findings.add(
          CheckWording.placementChanged(
              settings.before().writers(), List.of(KnownWriter.of(actual)), true));
    }
    return findings;
  }

  private static Finding newForm(Alarm.NewForm alarm, boolean hasRegistry, Prose audit) {
    KeyForm form = alarm.form();
    String from =
        " One is " + alarm.example().quoted() + ". They come from " + origin(alarm.suspect());
    if (form == KeyForm.UUID || alarm.before().contains(KeyForm.UUID)) {
      Finding changed = CheckWording.keysChanged(alarm.before(), Set.of(form));
      return FindingCode.reworded(changed, changed.message() + from);
    }
    boolean isNewId = alarm.before().contains(form);
    Set<KeyForm> both = EnumSet.of(form);
    both.addAll(alarm.before());
    KeyDifference difference =
        isNewId
            ? KeyDifference.SCHEMA_CHANGED
            : both.contains(KeyForm.CONNECT_JSON)
                ? KeyDifference.JSON_ENVELOPE
                : both.contains(KeyForm.CONNECT_STRUCT)
                    ? KeyDifference.CONNECT_STRUCT
                    : both.contains(KeyForm.JSON_STRING)
                        ? KeyDifference.QUOTES
                        : KeyDifference.SERIALIZER;
    String message =
        (isNewId
                ? "Keys now arrive with schema id %s, where they had %s."
                    .formatted(
                        alarm.id(), Words.list(alarm.idsBefore().stream().sorted().toList(), 4))
                : "Keys now arrive as %s, where they were %s."
                    .formatted(KeyForm.titles(Set.of(form)), KeyForm.titles(alarm.before())))
            + " An entity that is spelled anew goes to another partition."
            + from;
    if (isNewId && !hasRegistry) {
      return AuditCode.SCHEMAS_NOT_COMPARED.warning(
          message,
          Prose.of(
              "Name the registry with %s, to tell whether these are the same entities.",
              Flag.SCHEMA_REGISTRY));
    }
    return AuditCode.LOOKALIKE_KEYS
        // A topic with several schemas may just have got one more type.
        .errorIf(
            !isNewId || alarm.idsBefore().size() == 1,
            message,
            "Undo the change of that producer's key serializer or schema. " + audit)
        .about(Words.of(difference));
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
