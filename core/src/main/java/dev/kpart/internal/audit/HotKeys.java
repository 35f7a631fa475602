package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.TopKeys;
import java.util.List;

/** Keys that each skew their partition, the busiest first. */
public record HotKeys(List<TopKeys.Top> keys, long records, int partitions, KeyDisplay display)
    implements Fact {

  @Override
  public Finding finding() {
    List<String> shares =
        keys.stream()
            .map(
                key ->
                    display.of(key.key()).quoted()
                        + " has "
                        + Words.finePercent((double) key.records() / records))
            .toList();
    return AuditCode.HOT_KEY
        .warning(
            "Hot %s: %s of the records; a partition's fair share is %s."
                .formatted(
                    keys.size() == 1 ? "key" : "keys",
                    Words.list(shares),
                    Words.finePercent(1.0 / partitions)),
            "'kpart skew' shows whether another count would help.")
        .about(keys.get(0).key());
  }
}
