package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.writers.Rule.Hashed;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a team has said of a topic's writers beforehand.
 *
 * @param named the scheme that should be the only one
 * @param known the writers that a baseline has
 * @param main which of them the others were judged by, if the baseline says
 */
public record Expectation(
    @Nullable Scheme named, List<KnownWriter> known, @Nullable KnownWriter main)
    implements Serializable {
  public static final Expectation NONE = of(null);

  public static Expectation of(@Nullable Scheme named) {
    return new Expectation(named, List.of(), null);
  }

  public List<Hashed> knownRules() {
    return known.stream().map(KnownWriter::rule).filter(Objects::nonNull).toList();
  }

  /** Returns the rule that this settles before any record is read, if it settles one. */
  public @Nullable Hashed rule(@Nullable Integer partitions) {
    List<Hashed> rules = knownRules();
    Hashed usual = main != null ? main.rule() : known.size() == 1 ? known.get(0).rule() : null;
    return named == null || partitions == null
        ? usual
        : new Hashed(named, partitions, rules.isEmpty() ? PlainKeys.CODEC : rules.get(0).codec());
  }
}
