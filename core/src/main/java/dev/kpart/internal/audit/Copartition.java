package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.CopartitionReport.Check;
import dev.kpart.internal.table.KeyTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges from their data whether two topics put equal keys on equal partition numbers. */
public final class Copartition {
  private static final String UNKNOWN = "cannot tell";
  private static final String REPARTITION =
      "or repartition() one side before the join, then check max.task.idle.ms.";

  /** One topic as the comparison sees it. */
  private record Side(
      String name,
      int partitions,
      Writers writers,
      KeyShapes shapes,
      @Nullable KeyEncoding encoding) {
    static Side of(KeyTable table) {
      Writers writers = Writers.infer(table);
      KeyShapes shapes = table.summarize(KeyShapes::new);
      return new Side(
          table.source().name(),
          requireNonNull(table.source().partitions()),
          writers,
          shapes,
          KeyEncoding.of(writers.census.sample.items(), shapes, table.canonicalizer()));
    }

    /** Returns the schemes in use, or an empty list if they cannot be told. */
    List<Scheme> schemes() {
      return writers.leavesTooMuch()
          ? List.of()
          : writers.list().stream().filter(Writer::active).map(Writer::scheme).distinct().toList();
    }

    /** Returns whether one hash, over all the partitions, places every new record. */
    boolean hashesEverything() {
      Writer current = writers.current();
      return current != null && current.partitions() == partitions;
    }

    boolean mayBe(Scheme scheme) {
      return writers.list().stream()
          .filter(Writer::active)
          .allMatch(writer -> writer.scheme().equals(scheme) || writer.alsoFits().contains(scheme));
    }
  }

  private final Side first;
  private final Side second;
  private final SharedKeys keys;
  private final List<Finding> findings = new ArrayList<>();

  private Copartition(KeyTable a, KeyTable b) {
    first = Side.of(a);
    second = Side.of(b);
    KeyShapes both = new KeyShapes();
    both.merge(first.shapes());
    both.merge(second.shapes());
    Spellings spellings = new Spellings(a.canonicalizer(), both);
    int shift = first.partitions();
    boolean scatters = first.writers().scattersEmptyKey() || second.writers().scattersEmptyKey();
    keys = a.summarizeBeside(b, shift, () -> new SharedKeys(shift, spellings, scatters));
  }

  /** Compares two tables whose partition counts are known. */
  public static CopartitionReport compare(KeyTable first, KeyTable second) {
    return new Copartition(first, second).report();
  }

  private CopartitionReport report() {
    List<Check> checks = List.of(counts(), encodings(), schemes());
    if (keys.mismatched > 0 && findings.isEmpty()) {
      findings.add(
          Finding.error(
              "mismatched-keys",
              "Shared keys are apart although no count or hash is seen to differ now: an earlier"
                  + " growth, an earlier producer or a custom placement put them there.",
              "'kpart audit' on each topic names the cause. Copy the topic with 'kpart migrate', "
                  + REPARTITION));
    }
    if (keys.spelledDifferently > 0) {
      findings.add(
          new Finding(
              "lookalike-keys",
              keys.shared == 0 ? Finding.Severity.ERROR : Finding.Severity.WARNING,
              Words.count(keys.spelledDifferently, "key", "is", "are")
                  + " in both topics only in different bytes (schema id, JSON layout, quotes,"
                  + " spaces or case), which a join does not match.",
              null));
    }
    if (keys.shared == 0) {
      findings.add(
          Finding.info(
              "no-shared-keys",
              "The topics have no key in common, so a join matches nothing yet.",
              null));
    }
    for (Side side : List.of(first, second)) {
      findings.addAll(side.writers().source.notes());
    }
    Stream.of(first, second)
        .filter(side -> side.writers().source.partial() != null)
        .map(
            side ->
                Finding.info(
                    "partial",
                    "Only part of "
                        + side.name()
                        + " was read ("
                        + side.writers().source.partial()
                        + ").",
                    null))
        .forEach(findings::add);
    findings.sort(Comparator.comparing(Finding::severity));
    boolean agreeBeyondLuck =
        Math.pow(first.partitions(), (double) -keys.shared) < RuleSearch.FALSE_NAME_RISK
            || (first.partitions() == 1 && keys.shared > 0);
    boolean agree =
        agreeBeyondLuck || checks.stream().allMatch(check -> Boolean.TRUE.equals(check.same()));
    boolean hidden =
        first.writers().source.hidesRecords() || second.writers().source.hidesRecords();
    Verdict verdict = Verdict.of(findings, agree && !hidden);
    return new CopartitionReport(
        verdict,
        summary(verdict),
        List.of(first.name(), second.name()),
        keys.shared,
        keys.mismatched,
        keys.spelledDifferently,
        checks,
        keys.example.items().stream().findFirst().orElse(null),
        List.copyOf(findings));
  }

  private String summary(Verdict verdict) {
    if (keys.shared == 0) {
      return "no key is in both topics";
    }
    if (keys.mismatched == 0 && verdict == Verdict.PROBLEMS) {
      return "other keys can miss each other, though the "
          + Words.count(keys.shared, "key")
          + " now shared "
          + (keys.shared == 1 ? "is" : "are")
          + " together";
    }
    return Words.number(keys.mismatched)
        + " of "
        + Words.count(keys.shared, "shared key")
        + " ("
        + Words.percent((double) keys.mismatched / keys.shared)
        + ") "
        + (keys.mismatched == 1 ? "is" : "are")
        + " in different partitions";
  }

  private Check counts() {
    boolean same = first.partitions() == second.partitions();
    if (!same) {
      findings.add(
          Finding.error(
              "partition-counts-differ",
              "The partition counts differ: "
                  + first.partitions()
                  + " against "
                  + second.partitions()
                  + ". Kafka Streams does not always refuse this.",
              "Copy one topic to the other's count with 'kpart migrate', " + REPARTITION));
    }
    return new Check(
        "partitions",
        String.valueOf(first.partitions()),
        String.valueOf(second.partitions()),
        same);
  }

  private Check encodings() {
    Boolean same =
        (first.encoding() == null || second.encoding() == null)
            ? null
            : first.encoding().equals(second.encoding());
    if (Boolean.FALSE.equals(same)) {
      findings.add(
          Finding.error(
              "key-encodings-differ",
              "The keys are serialized differently: "
                  + first.encoding()
                  + " against "
                  + second.encoding()
                  + ". Equal ids have different bytes, and so different hashes.",
              "Serialize both keys the same way, or re-key one side with selectKey() before the"
                  + " join."));
    }
    return new Check(
        "key encoding",
        Objects.toString(first.encoding(), UNKNOWN),
        Objects.toString(second.encoding(), UNKNOWN),
        same);
  }

  private Check schemes() {
    List<Scheme> a = first.schemes();
    List<Scheme> b = second.schemes();
    Boolean same =
        (a.isEmpty() || b.isEmpty())
            ? null
            : Schemes.all().stream()
                .anyMatch(scheme -> first.mayBe(scheme) && second.mayBe(scheme));
    if (Boolean.FALSE.equals(same)) {
      String settings =
          Stream.concat(a.stream(), b.stream())
              .distinct()
              .filter(scheme -> !scheme.equals(Schemes.MURMUR2))
              .map(SchemeAdvice::agreeWithJava)
              .collect(Collectors.joining("\n"));
      findings.add(
          Finding.error(
              "mixed-schemes",
              "The topics are hashed differently: "
                  + Words.list(a)
                  + " against "
                  + Words.list(b)
                  + ".",
              settings
                  + "\nThen copy its topic with 'kpart migrate --scheme murmur2', "
                  + REPARTITION));
    }
    // One hash on both sides proves nothing while something else also places records.
    boolean proves =
        Boolean.FALSE.equals(same) || (first.hashesEverything() && second.hashesEverything());
    return new Check(
        "hash",
        a.isEmpty() ? UNKNOWN : Words.list(a),
        b.isEmpty() ? UNKNOWN : Words.list(b),
        proves ? same : null);
  }
}
