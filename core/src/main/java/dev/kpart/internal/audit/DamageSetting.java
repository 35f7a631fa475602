package dev.kpart.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.internal.writers.ExpectedWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a topic's writers when its keys are judged.
 *
 * @param current the one rule still in use, if there is one
 * @param expected the rule by which a record is misplaced or not, if there is one
 * @param active the hashing rules still in use
 * @param switches the rules that everyone could switch to, the one to recommend first
 * @param spellings null if no two keys decode alike
 */
record DamageSetting(
    List<Rule> rules,
    @Nullable Rule current,
    @Nullable Rule expected,
    List<Hashed> active,
    List<Hashed> switches,
    boolean scattersEmptyKey,
    boolean compacted,
    Source source,
    @Nullable Spellings spellings)
    implements Serializable {
  static DamageSetting of(
      WriterInference writers, Expectation expectation, @Nullable Spellings spellings) {
    List<Hashed> active =
        writers.sure().stream().filter(InferredWriter::active).map(Hashed::of).toList();
    Rule expected = ExpectedWriter.of(writers, expectation);
    List<Scheme> schemes = active.stream().map(Hashed::scheme).distinct().toList();
    int widest = active.stream().mapToInt(Hashed::partitions).max().orElse(0);
    List<Hashed> switches =
        expected instanceof Hashed wanted
                && schemes.stream().anyMatch(scheme -> !scheme.equals(wanted.scheme()))
            ? Stream.concat(Stream.of(wanted.scheme()), schemes.stream())
                .distinct()
                .map(scheme -> new Hashed(scheme, widest, wanted.codec()))
                .toList()
            : List.of();
    // Where the topic's settings are unknown, tombstones show that it is used as a table.
    boolean compacted =
        requireNonNullElse(writers.source.compacted(), writers.totals.tombstones > 0);
    return new DamageSetting(
        writers.rules(),
        writers.currentRule(),
        expected,
        active,
        switches,
        writers.scattersEmptyKey(),
        compacted,
        writers.source,
        spellings);
  }

  boolean isSplit(KeyRows key) {
    return key.size() > 1 && (key.length() > 0 || !scattersEmptyKey);
  }

  boolean isZombie(KeyRows key, int current) {
    return source.showsOrder() && Zombies.isZombie(key, current);
  }

  boolean hasStaleTwin(KeyRows key, int current) {
    return source.showsOrder() && Zombies.hasStaleTwin(key, current);
  }

  /** Returns where the current writer puts the key; negative if there is no such place. */
  int currentPartition(KeyRows key) {
    return current == null ? Rule.NOWHERE : current.place(key);
  }

  List<Spellings.Lookalike> lookalikes(List<KeyRows> keys) {
    return spellings == null ? List.of() : spellings.lookalikes(keys);
  }
}
