package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.Attribution.Share;
import dev.kpart.internal.audit.Rule.Hashed;
import dev.kpart.internal.audit.Rule.IdModulo;
import dev.kpart.internal.audit.Rule.Pinned;
import dev.kpart.internal.table.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Puts the rules found into words: the cause, and the fix. */
final class PlacementFindings {
  private final Writers writers;
  private final Damage damage;
  private final List<Writer> named;
  private final List<Finding> findings = new ArrayList<>();

  PlacementFindings(Writers writers, Damage damage) {
    this.writers = writers;
    this.damage = damage;
    this.named = writers.list();
  }

  /** Returns whether the evidence is enough to call a topic without errors healthy. */
  static boolean isUnderstood(Writers writers) {
    if (writers.census.keys == 0) {
      return false;
    }
    boolean hasRules = !writers.rules().isEmpty() && !writers.leavesTooMuch();
    return hasRules
        || Objects.equals(writers.source.partitions(), 1)
        || ResidueFindings.isCustom(writers);
  }

  List<Finding> list() {
    mixedSchemes();
    findings.addAll(new GrowthFindings(writers, damage).list());
    for (Share share : writers.attribution.shares) {
      if (share.rule() instanceof Pinned pinned && !writers.timeline.predatesGrowth(share)) {
        pinned(share, pinned);
      }
    }
    idModulo();
    findings.addAll(ResidueFindings.list(writers));
    if (writers.splitKeys() > 0
        && findings.stream().noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)) {
      findings.add(
          Finding.error(
              "split-keys",
              "The cause of " + Words.count(writers.splitKeys(), "split key") + " cannot be told.",
              null));
    }
    findings.addAll(WriterRemarks.list(writers));
    return findings;
  }

  private void mixedSchemes() {
    List<Hashed> producers = new ArrayList<>();
    for (Writer writer : named) {
      if (!writer.tentative() && producers.stream().noneMatch(writer.rule()::hashesLike)) {
        producers.add(writer.rule());
      }
    }
    if (producers.size() < 2) {
      return;
    }
    String message =
        producers.size()
            + " hash functions have written these keys: "
            + Words.list(producers.stream().map(PlacementFindings::name).toList())
            + ".";
    List<Hashed> stopped =
        producers.stream()
            .filter(
                producer ->
                    named.stream()
                        .noneMatch(writer -> writer.active() && writer.rule().hashesLike(producer)))
            .toList();
    for (Hashed producer : stopped) {
      Instant last =
          named.stream()
              .filter(writer -> writer.rule().hashesLike(producer))
              .map(Writer::to)
              .filter(Objects::nonNull)
              .max(Comparator.naturalOrder())
              .orElse(null);
      message +=
          last == null
              ? ""
              : " The last " + name(producer) + " record is from " + Words.time(last) + ".";
    }
    boolean isOver = producers.size() - stopped.size() < 2;
    String fix = SchemeAdvice.fix(damage);
    if (isOver) {
      Scheme odd =
          producers.stream()
              .map(Hashed::scheme)
              .filter(scheme -> !scheme.equals(Schemes.MURMUR2))
              .findFirst()
              .orElse(null);
      fix =
          "Only one of them has written lately. If the other is gone for good, no producer needs to"
              + " change."
              + (odd == null ? "" : " If it may come back:\n" + SchemeAdvice.agreeWithJava(odd));
    }
    findings.add(new Finding("mixed-schemes", damage.severity(writers, !isOver), message, fix));
  }

  private void pinned(Share share, Pinned pinned) {
    boolean alone = writers.rules().size() == 1;
    String message =
        (alone && writers.attribution.residue.pairs == 0 ? "All " : "")
            + Words.count(share.pairs, "key", "is", "are")
            + " on partition "
            + pinned.partition()
            + " whatever their hash: a producer names the partition itself, or ignores keys and has"
            + " not left its first sticky batch.";
    if (pinned.partition() == 0 && (alone || !share.span.isKnown())) {
      message +=
          alone
              ? " Or the topic was grown from one partition and has had no record since."
              : " Or the topic was grown from one partition; without timestamps the two look the"
                  + " same.";
    }
    if (alone && writers.source.kind() == Source.Kind.FILE) {
      message += " A dump of just one partition can look like this too.";
    }
    findings.add(
        Finding.error(
            "pinned-partition",
            message,
            "Send records with a key and no partition number. That moves most of these keys: stop"
                + " the producer, let consumers catch up, then restart it."));
  }

  private void idModulo() {
    List<String> formulas =
        writers.rules().stream()
            .filter(IdModulo.class::isInstance)
            .map(IdModulo.class::cast)
            .sorted(Comparator.comparingInt(Rule::partitions))
            .map(
                rule ->
                    (rule.shift() == 0 ? "id" : "(id + " + rule.shift() + ")")
                        + " % "
                        + rule.partitions())
            .toList();
    if (formulas.isEmpty()) {
      return;
    }
    boolean alone = writers.rules().size() == 1;
    String message =
        "Keys are placed by "
            + Words.list(formulas)
            + ", where id is the last number in the key. That is a custom partitioner, or"
            + " round-robin over ids sent in sequence.";
    findings.add(
        alone
            ? Finding.warning(
                "custom-placement",
                message,
                "Order holds while every producer uses this rule and the count stays the same. A"
                    + " producer with default settings would split the keys.")
            : new Finding(
                "custom-placement",
                damage.severity(writers, writers.isStillSplitting()),
                message,
                "Have every producer use one rule. That moves keys: let consumers catch up"
                    + " first."));
  }

  private static String name(Hashed rule) {
    KeyType printed = rule.view().printedType;
    return rule.scheme()
        + (rule.view().suffix > 0
            ? " without the window"
            : printed != null ? " of a binary " + Words.of(printed) : "");
  }
}
