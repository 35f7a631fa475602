package dev.kpart.internal.check;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.Grown;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.grow.GrowthCertificate;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.KnownWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic came from this count to its present one by growths that kpart saw the groups drain for.
 *
 * @param scheme the one that a handover gave it, and that every record since has followed; or null
 * @param groups those that drained for the last of them
 */
public record CertifiedGrowth(int from, int to, @Nullable Scheme scheme, List<String> groups) {

  /** Holds one topic's records against its certificates. Thread-safe. */
  public static final class Evidence {
    private final List<GrowthCertificate> all;
    private final List<GrowthCertificate> sinceNewScheme = new ArrayList<>();
    private @Nullable Scheme scheme;
    private volatile boolean hasStrays;

    public Evidence(List<GrowthCertificate> ofTopic) {
      all = ofTopic;
      for (GrowthCertificate one : ofTopic) {
        if (one.scheme() != null) {
          sinceNewScheme.clear();
          scheme = Recipe.find(one.scheme()).map(found -> Schemes.named(found.name())).orElse(null);
        }
        sinceNewScheme.add(0, one);
      }
    }

    /** Only offsets tell exactly whether an old scheme has been used since its handover. */
    public void accept(RecordView record) {
      if (scheme == null || record.keyLength <= 0) {
        return;
      }
      for (GrowthCertificate one : sinceNewScheme) {
        if (record.partition < one.to() && one.precedes(record.partition, record.offset)) {
          if (scheme.partition(requireNonNull(record.key()).bytes(), one.to())
              != record.partition) {
            hasStrays = true;
          }
          return;
        }
      }
    }

    /** Returns null if the records show more than was certified, such as an old count in use. */
    public @Nullable CertifiedGrowth judge(int partitions, AuditFacts audit) {
      GrowthCertificate last = all.isEmpty() ? null : all.get(all.size() - 1);
      int from = GrowthCertificate.safeFrom(all, partitions);
      boolean showsMore =
          audit
              .all(Grown.class)
              .anyMatch(
                  grown ->
                      grown.hasZombies()
                          || (scheme == null
                              && (!grown.lagging().isEmpty()
                                  || grown.steps().get(0).from() < from)));
      return last == null || last.to() != partitions || hasStrays || showsMore
          ? null
          : new CertifiedGrowth(from, partitions, scheme, last.groups());
    }
  }

  /** Returns these writers, and each as this growth has left it. */
  List<KnownWriter> carry(List<KnownWriter> writers) {
    return Stream.concat(
            writers.stream(),
            writers.stream()
                .filter(old -> old.partitions() != null && old.partitions() >= from)
                .map(old -> new KnownWriter(old.scheme(), to, old.keyLayout())))
        .toList();
  }

  /** Returns a note in place of a finding about this growth, and any other as it is. */
  Finding excuse(Finding finding) {
    if (scheme != null && AuditCode.MIXED_SCHEMES.is(finding)) {
      return note(AuditCode.MIXED_SCHEMES, "changed the scheme to " + scheme, finding);
    }
    return from < to && AuditCode.GROWN.is(finding) && String.valueOf(to).equals(finding.subject())
        ? note(AuditCode.GROWN, "grew the partition count %s -> %s".formatted(from, to), finding)
        : finding;
  }

  private Finding note(AuditCode code, String change, Finding about) {
    return code.info(
            "kpart %s when %s. A reader that starts from the older records can still get a moved key's out of order."
                .formatted(
                    change,
                    groups.isEmpty()
                        ? "no group read the topic"
                        : Words.list(groups.stream().map(GroupNotes::shown).toList(), 5)
                            + " had committed everything, so order was kept as far as commits"
                            + " show"),
            null)
        .about(requireNonNull(about.subject()));
  }
}
