package dev.kpart.internal.copartition;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.audit.Contrast;
import dev.kpart.internal.audit.LookalikeWording;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.audit.Spellings;
import dev.kpart.internal.audit.WriterFindings;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.report.ReadNotes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says whether two topics can be joined, and what to do if not. */
public final class CopartitionFindings {
  private static final String UNKNOWN = "cannot tell";
  private static final String REPARTITION =
      "or repartition() one side before the join, then check max.task.idle.ms.";

  private CopartitionFindings() {}

  public static CopartitionReport report(CopartitionFacts facts) {
    CopartitionFacts.Side a = facts.first();
    CopartitionFacts.Side b = facts.second();
    SharedKeys keys = facts.keys();
    CopartitionReport.Check counts =
        new CopartitionReport.Check("partitions", count(a), count(b), facts.sameCount());
    CopartitionReport.Check encodings =
        new CopartitionReport.Check("key encoding", encoding(a), encoding(b), facts.sameEncoding());
    CopartitionReport.Check hashes =
        new CopartitionReport.Check("hash", hash(a), hash(b), facts.sameHash());
    List<Finding> findings = new ArrayList<>();
    if (Boolean.FALSE.equals(counts.same())) {
      findings.add(
          CopartitionCode.PARTITION_COUNTS_DIFFER.error(
              "The partition counts differ: %s. Kafka Streams does not always refuse this."
                  .formatted(against(counts)),
              "Copy one topic to the other's count with 'kpart migrate', " + REPARTITION));
    }
    if (Boolean.FALSE.equals(encodings.same())) {
      findings.add(
          CopartitionCode.KEY_ENCODINGS_DIFFER.error(
              "The keys are serialized differently: %s. Equal ids have different bytes, and so different hashes."
                  .formatted(against(encodings)),
              "Serialize both keys the same way, or re-key one side with selectKey() before the"
                  + " join."));
    }
    if (Boolean.FALSE.equals(hashes.same())) {
      String settings =
          Stream.concat(a.schemes().stream(), b.schemes().stream())
              .distinct()
              .filter(scheme -> !scheme.equals(Schemes.MURMUR2))
              .map(SchemeAdvice::agreeWithJava)
              .collect(Collectors.joining("\n"));
      findings.add(
          AuditCode.MIXED_SCHEMES.error(
              hashes.first().equals(hashes.second())
                  ? "Each topic is written by several hashes: " + hashes.first() + "."
                  : "The topics are hashed differently: " + against(hashes) + ".",
              Prose.of(
                  "%s\nThen copy its topic with '%s', %s",
                  settings, NextStep.run("migrate").with(Flag.SCHEME, "murmur2"), REPARTITION)));
    }
    if (keys.mismatched > 0 && findings.isEmpty()) {
      findings.add(
          CopartitionCode.MISMATCHED_KEYS.error(
              "Shared keys are apart although no count or hash is seen to differ now: an earlier"
                  + " growth, an earlier producer or a custom placement put them there.",
              "'kpart audit' on each topic names the cause. Copy the topic with 'kpart migrate', "
                  + REPARTITION));
    }
    for (CopartitionFacts.Side side : List.of(a, b)) {
      if (!side.hasRealBytes()) {
        findings.add(
            AuditCode.DOUBTFUL_KEYS
                .warning(
                    "No hash fits the keys as "
                        + side.source().name()
                        + " shows them, so the bytes that a join compares may be lost.",
                    WriterFindings.forPrintedKeys(null))
                .about(side.source().name()));
      }
    }
    if (keys.spelledDifferently > 0 && facts.comparesRealBytes()) {
      findings.add(lookalikes(facts));
    }
    if (keys.shared == 0 && facts.comparesRealBytes()) {
      findings.add(noSharedKeys(facts));
    }
    findings.addAll(SchemaWording.ofRegistry(facts.spellings().topic()));
    Stream.of(a.source(), b.source())
        .forEach(source -> findings.addAll(ReadNotes.of(source, source.name(), "")));
    findings.sort(Comparator.comparing(Finding::severity));
    Verdict verdict = AuditWording.verdict(findings, facts.isUnderstood());
    return new CopartitionReport(
        verdict,
        summary(verdict, keys),
        List.of(a.source().name(), b.source().name()),
        keys.shared,
        keys.mismatched,
        keys.spelledDifferently,
        List.of(counts, encodings, hashes),
        keys.example.items().stream()
            .findFirst()
            .map(
                apart ->
                    new SharedKeys.Example(
                        a.traits().keys().display().of(apart.key()), apart.first(), apart.second()))
            .orElse(null),
        List.copyOf(findings));
  }

  private static Finding lookalikes(CopartitionFacts facts) {
    SharedKeys.TwoSpellings example = facts.keys().spelledExample.items().get(0);
    Spellings spellings = facts.spellings();
    DecodedKey first = spellings.read(example.first());
    DecodedKey second = spellings.read(example.second());
    KeyDifference difference = requireNonNull(spellings.difference(first, second));
    // Between two topics, another schema is no change over time.
    boolean bySchema = difference.inSuccession() == KeyDifference.SCHEMA_CHANGED;
    KeyDisplay display = spellings.topic().display();
    return AuditCode.LOOKALIKE_KEYS.errorIf(
        facts.keys().shared == 0,
        "%s in both topics only in different bytes, which a join does not match: %s. For example:%s"
            .formatted(
                Words.count(facts.keys().spelledDifferently, "key", "is", "are"),
                bySchema
                    ? SchemaWording.name(first) + " against " + SchemaWording.name(second)
                    : LookalikeWording.explanation(
                        difference, first, second, spellings.topic().prefixIds()),
                LookalikeWording.examples(
                    display.of(example.first()),
                    first,
                    in(facts.first()),
                    display.of(example.second()),
                    second,
                    in(facts.second()))),
        bySchema
            ? "Write both topics' keys with one and the same schema, or as plain strings."
            : LookalikeWording.fix(difference, first, second));
  }

  private static Finding noSharedKeys(CopartitionFacts facts) {
    Key first = facts.first().traits().example();
    Key second = facts.second().traits().example();
    if (first == null || second == null || facts.keys().spelledDifferently > 0) {
      return CopartitionCode.NO_SHARED_KEYS.info(
          "The topics have no key in common, so a join matches nothing yet.", null);
    }
    List<String> keys = Contrast.of(Contrast.text(first), Contrast.text(second), 46);
    return CopartitionCode.NO_SHARED_KEYS.warning(
        "The topics have no key in common, so a join matches nothing. A key from each:\n  %s  %s\n  %s  %s"
            .formatted(keys.get(0), in(facts.first()), keys.get(1), in(facts.second())),
        "If these name the same things in different ways, re-key one side with selectKey() before"
            + " the join.");
  }

  private static String in(CopartitionFacts.Side side) {
    return "in " + Words.shorten(side.source().name(), 20);
  }

  private static String summary(Verdict verdict, SharedKeys keys) {
    if (keys.shared == 0) {
      return "no key is in both topics";
    }
    if (keys.mismatched == 0 && verdict == Verdict.PROBLEMS) {
      return "other keys can miss each other, though the "
          + Words.count(keys.shared, "key", "now shared is", "now shared are")
          + " together";
    }
    return "%s of %s (%s) %s in different partitions"
        .formatted(
            Words.number(keys.mismatched),
            Words.count(keys.shared, "shared key"),
            Words.percent((double) keys.mismatched / keys.shared),
            keys.mismatched == 1 ? "is" : "are");
  }

  private static String against(CopartitionReport.Check check) {
    return check.first() + " against " + check.second();
  }

  private static String count(CopartitionFacts.Side side) {
    return side.partitions()
        + (side.source().partitions() != null
            ? ""
            : side.isCountKnown() ? " (inferred)" : " or more");
  }

  private static String encoding(CopartitionFacts.Side side) {
    KeyForm form = side.traits().form();
    if (form == null || !side.hasRealBytes()) {
      return UNKNOWN;
    }
    List<SchemaId> ids = side.traits().schemaIds();
    return ids.isEmpty()
        ? form.title()
        : (ids.size() == 1 ? "schema id " : "schema ids ")
            + Words.list(ids.stream().map(id -> Words.shorten(id.toString(), 11)).toList(), 3);
  }

  private static String hash(CopartitionFacts.Side side) {
    return side.schemes().isEmpty() ? UNKNOWN : Words.list(side.schemes());
  }
}
