package dev.kpart.internal.check;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.writers.KnownWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds a topic against its entry in a baseline. What is only a warning in an audit is an error
 * here if the baseline shows that it is a change, and each change is told once.
 */
record BaselineJudge(
    Baseline.Topic before,
    CheckFacts facts,
    int partitions,
    long keys,
    @Nullable CertifiedGrowth certified) {
  /** A new hot key fails a check from this share, as an accepted one would on its way there. */
  private static final double DOMINANT = 0.5;

  /** A finding, and whether the baseline accepts it. */
  record Judged(Measured found, boolean accepted) {
    static Judged of(Finding change) {
      return new Judged(Measured.of(change), false);
    }

    boolean isNew(Predicate<Finding> kind) {
      return !accepted && !found.isRemark() && kind.test(found.finding());
    }

    Judged raised(String reason) {
      return new Judged(found.as(FindingCode.raised(found.finding(), reason)), false);
    }
  }

  List<Judged> judge(List<Measured> findings) {
    List<Judged> all = new ArrayList<>(findings.stream().map(this::judge).toList());
    if (hasGrown() && findings.stream().map(Measured::finding).noneMatch(this::isOfThisGrowth)) {
      all.add(Judged.of(CheckWording.grown(before.partitions(), partitions)));
    }
    addPlacement(all);
    Set<KeyForm> forms = new TreeSet<>(facts.keys().beyond(before.keyForms()));
    forms.remove(KeyForm.NONE);
    if (!forms.isEmpty()
        && all.stream().noneMatch(one -> one.isNew(BaselineJudge::isLookalikeError))) {
      all.add(Judged.of(CheckWording.keysChanged(before.keyForms(), forms)));
    }
    return all;
  }

  Optional<Accepted> covering(Measured found) {
    if (isOfThisGrowth(found.finding())) {
      return Optional.empty();
    }
    boolean misplacing = isMisplacing(found.finding());
    // Under another writer other records are the misplaced ones, so no earlier end says anything.
    Measured seen =
        misplacing && !newWriters().isEmpty()
            ? new Measured(found.finding(), null, found.size())
            : found;
    return before.findings().stream()
        .filter(
            accepted ->
                accepted.covers(seen)
                    || (misplacing
                        && CheckedTopic.MISPLACING.contains(accepted.code())
                        && accepted.isStillOver(seen.ended())))
        .findFirst();
  }

  private Judged judge(Measured found) {
    Judged judged = new Judged(found, covering(found).isPresent());
    Finding finding = found.finding();
    if (AuditCode.NULL_KEYS.is(finding) && before.hadOnlyKeys() && hasLostKeys()) {
      return judged.raised("When the baseline was saved, the topic's records had keys.");
    }
    if (judged.accepted()) {
      return judged;
    }
    Optional<Accepted> smaller =
        before.findings().stream()
            .filter(old -> old.matches(found) && !old.covers(found))
            .findFirst();
    if (smaller.isPresent()) {
      return judged.raised(
          "The baseline accepts this at %s, but it is now at %s."
              .formatted(smaller.get().size().describe(), found.size().describe()));
    }
    if (isOfThisGrowth(finding) && finding.severity() != Finding.Severity.ERROR) {
      return judged.raised(
          "The baseline has " + Words.count(before.partitions(), "partition") + ".");
    }
    boolean dominates =
        (AuditCode.HOT_KEY.is(finding) || AuditCode.PLACEHOLDER_KEY.is(finding))
            && before.hadKeys()
            && requireNonNullElse(found.size().records(), 0.0) >= DOMINANT
            && found.size().isFarWorseThan(new Size(1.0 / partitions, null));
    return dominates ? judged.raised("The baseline has no such key.") : judged;
  }

  private void addPlacement(List<Judged> all) {
    List<KnownWriter> beyond = newWriters();
    if (beyond.isEmpty()) {
      return;
    }
    boolean isSecondHash = all.stream().anyMatch(one -> one.isNew(AuditCode.MIXED_SCHEMES::is));
    // On a quiet topic a few records of another hash are the only recent ones too.
    boolean replaced =
        facts.writers().stream()
                .noneMatch(
                    now ->
                        before.writers().stream()
                            .anyMatch(old -> Objects.equals(old.scheme(), now.scheme())))
            && (!isSecondHash
                || (!hadTwoHashes()
                    && facts.active().stream().anyMatch(now -> 2 * now.keys() >= keys)));
    if (replaced) {
      // The old hash's records are still there, which says less than that it has been replaced.
      all.removeIf(one -> one.isNew(AuditCode.MIXED_SCHEMES::is));
    }
    if (all.stream().noneMatch(one -> one.isNew(BaselineJudge::isMisplacingError))) {
      all.add(0, Judged.of(CheckWording.placementChanged(before.writers(), beyond, replaced)));
    }
  }

  private List<KnownWriter> newWriters() {
    if (certified != null && certified.scheme() != null) {
      return List.of();
    }
    return facts.writersBeyond(
        certified == null ? before.writers() : certified.carry(before.writers()));
  }

  private boolean hadTwoHashes() {
    return before.findings().stream()
        .anyMatch(old -> old.code().equals(AuditCode.MIXED_SCHEMES.code()));
  }

  private boolean hasLostKeys() {
    Set<KeyForm> keyed = EnumSet.complementOf(EnumSet.of(KeyForm.NONE));
    return !facts.keys().beyond(keyed).isEmpty();
  }

  private boolean hasGrown() {
    return (certified == null ? partitions : certified.from()) > before.partitions()
        && before.hadKeys();
  }

  private boolean isOfThisGrowth(Finding finding) {
    return hasGrown()
        && AuditCode.GROWN.is(finding)
        && String.valueOf(partitions).equals(finding.subject());
  }

  private static boolean isMisplacing(Finding finding) {
    return CheckedTopic.MISPLACING.contains(finding.code());
  }

  private static boolean isMisplacingError(Finding finding) {
    return isMisplacing(finding) && finding.severity() == Finding.Severity.ERROR;
  }

  private static boolean isLookalikeError(Finding finding) {
    return AuditCode.LOOKALIKE_KEYS.is(finding) && finding.severity() == Finding.Severity.ERROR;
  }
}
