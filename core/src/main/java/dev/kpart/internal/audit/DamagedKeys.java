package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.TableTotals;
import dev.kpart.internal.writers.WriterInference;
import java.util.List;
import java.util.Optional;

/**
 * Keys in the topic itself hold U+FFFD.
 *
 * @param besideIntact whether other keys are still binary, so that entities have both
 */
public record DamagedKeys(long keys, Key example, boolean besideIntact) implements Fact {
  /** Returns whether such keys are where their damaged bytes hash to, so no dump damaged them. */
  public static boolean wereHashedSo(WriterInference writers) {
    List<KeyOnPartition> damaged = writers.totals.damagedSample.items();
    return writers.sure().stream()
        .map(Hashed::of)
        .anyMatch(
            rule ->
                damaged.stream().allMatch(rule::fits)
                    && damaged.size() * Math.log(rule.partitions()) > Odds.SURE);
  }

  static Optional<Fact> find(WriterInference writers) {
    TableTotals totals = writers.totals;
    if (totals.damagedKeys == 0
        || (writers.source.kind() == Source.Kind.FILE && !wereHashedSo(writers))) {
      return Optional.empty();
    }
    boolean besideIntact =
        totals.sample.items().stream()
            .anyMatch(pair -> !Utf8.isValid(pair.key().bytes(), 0, pair.key().length()));
    return Optional.of(
        new DamagedKeys(
            totals.damagedKeys, totals.damagedSample.items().get(0).key(), besideIntact));
  }

  @Override
  public Finding finding() {
    return AuditCode.DAMAGED_KEYS.errorIf(
        besideIntact,
        "%s in the topic itself %s U+FFFD (bytes ef bf bd), such as 0x%s: something decoded bytes that are not UTF-8 as text, and wrote them on. Such a key hashes to another partition than the intact one, and different keys can become one."
            .formatted(
                Words.count(keys, "key"),
                keys == 1 ? "holds" : "hold",
                Words.shorten(example.hex(), 48)),
        "Find the relay, mirror or connector that reads these keys as strings, and give it"
            + " ByteArrayDeserializer and ByteArraySerializer, or ByteArrayConverter. The lost"
            + " bytes cannot be restored.");
  }
}
