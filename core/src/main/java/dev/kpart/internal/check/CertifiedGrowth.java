package dev.kpart.internal.check;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.Grown;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.handover.GrowthCertificate;
import dev.kpart.internal.writers.KnownWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic came from this count to its present one by growths that kpart saw the groups drain for.
 *
 * @param groups those that drained for the last of them
 */
public record CertifiedGrowth(int from, int to, List<String> groups) {

  /** Returns null if the records show more than was certified, such as an old count in use. */
  public static @Nullable CertifiedGrowth of(
      List<GrowthCertificate> ofTopic, int partitions, AuditFacts audit) {
    int from = GrowthCertificate.safeFrom(ofTopic, partitions);
    boolean showsMore =
        audit.facts().stream()
            .anyMatch(
                fact ->
                    fact instanceof Grown grown
                        && (!grown.lagging().isEmpty()
                            || grown.hasZombies()
                            || grown.steps().get(0).from() < from));
    return from == partitions || showsMore
        ? null
        : new CertifiedGrowth(
            from,
            partitions,
            ofTopic.stream()
                .filter(one -> one.to() == partitions)
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .groups());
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

  /** Returns a note in place of the finding about this growth, and any other as it is. */
  Finding excuse(Finding finding) {
    return !AuditCode.GROWN.is(finding) || !String.valueOf(to).equals(finding.subject())
        ? finding
        : AuditCode.GROWN
            .info(
                "kpart grew the partition count %s -> %s when %s. A reader that starts from the older records can still get a moved key's out of order."
                    .formatted(
                        from,
                        to,
                        groups.isEmpty()
                            ? "no group read the topic"
                            : Words.list(groups.stream().map(GroupNotes::shown).toList(), 5)
                                + " had read everything, so order was kept"),
                null)
            .about(to);
  }
}
