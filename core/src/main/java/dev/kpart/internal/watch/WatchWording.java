package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.check.CheckCode;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.writers.KnownWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words what is going wrong on a watched topic. */
record WatchWording(WatchSettings settings) {
  /** Describes one record, the partition where it should have been, and who wrote those like it. */
  static String example(
      Key shown, KeptRecord record, String verb, int otherPartition, Suspect suspect) {
    return "Key %s is on p%s at offset %s%s. Such records come from %s"
        .formatted(
            shown.quoted(),
            record.pair().partition(),
            record.offset(),
            otherPartition < 0 ? "" : ", and " + verb + " on p" + otherPartition,
            suspect.name());
  }

  /** So many keys are not where the expected rule puts them, and no scheme explains that. */
  Finding unexplained(Rule expected, int keys, boolean many, String example) {
    return AuditCode.UNEXPLAINED_KEYS.errorIf(
        many,
        "At least %s arrived where %s does not put them, and no known scheme explains that. %s"
            .formatted(Words.count(keys, "key"), expected.name(), example),
        thenAudit("A producer may ignore keys, name the partition or have its own partitioner."));
  }

  /** On a topic whose writer is not known, keys move from one partition to another. */
  Finding splitKeys(String example) {
    return AuditCode.SPLIT_KEYS.error(
        "Keys are moving between partitions, and no known scheme places them. " + example, audit());
  }

  /** Adds to an audit's finding about keys in several spellings who wrote the later ones. */
  static Finding spellings(Finding found, Suspect suspect) {
    return FindingCode.reworded(
        found,
        "In a sample of the keys: %s\nThe new spelling comes from %s"
            .formatted(found.message(), suspect.name()));
  }

  /** A topic whose records had keys gets this share of them without. */
  static Finding unkeyed(double share, Suspect suspect) {
    return AuditCode.NULL_KEYS.error(
        "About %s of the records now come without a key, and so have no order across partitions. They come from %s"
            .formatted(Words.percent(share), suspect.name()),
        "Have that producer send the key again.");
  }

  Finding hotKey(Key key, double share, int partition, int partitions, Suspect suspect) {
    return AuditCode.HOT_KEY
        .warning(
            "New hot key: %s on p%s has about %s of the records; a partition's fair share is %s. They come from %s"
                .formatted(
                    key.quoted(),
                    partition,
                    Words.finePercent(share),
                    Words.finePercent(1.0 / partitions),
                    suspect.name()),
            Prose.of(
                "'%s' shows the load.",
                NextStep.run("skew").with(Flag.TOPIC, settings.topic()).with(Flag.SINCE, "10m")))
        .about(key);
  }

  /**
   * A writer other than the expected one: another hash, or the same at another count.
   *
   * @param expectedHasWritten false if the expected writer was only named, and never seen
   */
  List<Finding> otherWriter(
      Hashed expected, boolean expectedHasWritten, Hashed actual, String example) {
    if (actual.hashesLike(expected)) {
      return List.of(
          AuditCode.GROWN
              .error(
                  "The topic's keys are hashed over %s, but a producer uses %s. %s"
                      .formatted(
                          Words.count(expected.partitions(), "partition"),
                          actual.partitions(),
                          example),
                  thenAudit(
                      "A running producer notices a new count within metadata.max.age.ms (5 min)."))
              .about(Math.max(expected.partitions(), actual.partitions())));
    }
    String fix = SchemeAdvice.agreeWith(expected.scheme(), actual.scheme());
    List<Finding> findings = new ArrayList<>();
    if (expectedHasWritten) {
      findings.add(
          AuditCode.MIXED_SCHEMES
              .error(
                  "A second hash is writing: %s, where keys have been placed by %s. %s"
                      .formatted(actual.name(), expected.name(), example),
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
                      .formatted(actual.name(), expected.name(), example),
                  fix)
              .about(actual.scheme() + ":" + actual.partitions()));
    } else if (findings.isEmpty()) {
      findings.add(
          CheckWording.placementChanged(
              settings.before().writers(), List.of(KnownWriter.of(actual)), true));
    }
    return findings;
  }

  /** Keys come in a form that the topic did not have, or behind a schema id that it did not. */
  Finding newForm(
      KeyForm form,
      @Nullable SchemaId id,
      Set<KeyForm> before,
      SortedSet<SchemaId> idsBefore,
      Key example,
      Suspect suspect) {
    String from = " One is " + example.quoted() + ". They come from " + suspect.name();
    if (form == KeyForm.UUID || before.contains(KeyForm.UUID)) {
      Finding changed = CheckWording.keysChanged(before, Set.of(form));
      return FindingCode.reworded(changed, changed.message() + from);
    }
    boolean isNewId = before.contains(form);
    Set<KeyForm> both = EnumSet.of(form);
    both.addAll(before);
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
                    .formatted(id, Words.list(List.copyOf(idsBefore), 4))
                : "Keys now arrive as %s, where they were %s."
                    .formatted(KeyForm.titles(Set.of(form)), KeyForm.titles(before)))
            + " An entity that is spelled anew goes to another partition."
            + from;
    if (isNewId && settings.options().codecs().registry() == null) {
      return AuditCode.SCHEMAS_NOT_COMPARED.warning(
          message,
          Prose.of(
              "Name the registry with %s, to tell whether these are the same entities.",
              Flag.SCHEMA_REGISTRY));
    }
    return AuditCode.LOOKALIKE_KEYS
        // A topic with several schemas may just have got one more type.
        .errorIf(
            !isNewId || idsBefore.size() == 1,
            message,
            thenAudit("Undo the change of that producer's key serializer or schema."))
        .about(Words.of(difference));
  }

  private Prose thenAudit(String advice) {
    return Prose.of("%s %s", advice, audit());
  }

  private Prose audit() {
    return Prose.of(
        "'%s' counts the keys that are split.",
        NextStep.run("audit").with(Flag.TOPIC, settings.topic()).with(Flag.ALL_GROUPS));
  }
}
