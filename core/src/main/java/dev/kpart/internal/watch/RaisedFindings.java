package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.check.Accepted;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.report.FindingCode;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The findings of one watched topic that have been raised and not yet cleared. */
public final class RaisedFindings {
  /**
   * A baseline that accepts one of these while it goes on has accepted keys that no hash places.
   */
  private static final Set<String> UNHASHED =
      Stream.of(
              AuditCode.KEYS_IGNORED,
              AuditCode.UNSTABLE_HASH,
              AuditCode.PERMUTED_PARTITIONS,
              AuditCode.PINNED_PARTITION,
              AuditCode.CUSTOM_PLACEMENT,
              AuditCode.UNEXPLAINED_KEYS,
              AuditCode.SPLIT_KEYS)
          .map(FindingCode::code)
          .collect(Collectors.toSet());

  private final List<Accepted> accepted;
  private Map<List<?>, Finding> raised = Map.of();

  public RaisedFindings(List<Accepted> accepted) {
    this.accepted = accepted;
  }

  /** Takes all that holds now, and tells what has changed. A finding keeps its first wording. */
  public void update(List<Measured> holding, BiConsumer<WatchEvent.Kind, Finding> changes) {
    Map<List<?>, Finding> next = new LinkedHashMap<>();
    for (Measured found : holding) {
      Finding finding = found.finding();
      List<?> identity = Arrays.asList(finding.code(), finding.subject());
      Finding before = raised.get(identity);
      if (!isAccepted(found) && !next.containsKey(identity)) {
        boolean isNew = before == null || finding.severity().compareTo(before.severity()) < 0;
        next.put(identity, isNew ? finding : requireNonNull(before));
        if (isNew) {
          changes.accept(WatchEvent.Kind.RAISED, finding);
        }
      }
    }
    raised.forEach(
        (identity, finding) -> {
          if (!next.containsKey(identity)) {
            changes.accept(WatchEvent.Kind.CLEARED, finding);
          }
        });
    raised = next;
  }

  public List<Finding> list() {
    return List.copyOf(raised.values());
  }

  private boolean isAccepted(Measured found) {
    return accepted.stream()
        .anyMatch(
            one ->
                one.covers(found)
                    || (one.overBy() == null
                        && UNHASHED.contains(one.code())
                        && UNHASHED.contains(found.finding().code())));
  }
}
