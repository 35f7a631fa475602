package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;

/**
 * Keys are on one partition whatever their hash; {@code alone} if no other rule is seen. Here and
 * below, it is not {@code sure} if a hash could have placed the keys so too.
 */
public record PinnedKeys(
    int partition,
    long keys,
    boolean alone,
    boolean all,
    boolean timed,
    boolean sure,
    Source source)
    implements Fact {
  static final String OR_A_HASH =
      " This is not sure: a hash function could have placed these keys so too.";

  @Override
  public Finding finding() {
    String message =
        "%s%s on partition %s whatever their hash: a producer names the partition itself, or ignores keys and has not left its first sticky batch."
            .formatted(all ? "All " : "", Words.count(keys, "key", "is", "are"), partition);
    if (partition == 0 && (alone || !timed)) {
      message +=
          " Or the topic was grown from one partition"
              + (alone
                  ? " and has had no record since."
                  : "; without timestamps the two look the same.");
    }
    if (alone && source.kind() == Source.Kind.FILE) {
      message += " A dump of just one partition can look like this too.";
    }
    return AuditCode.PINNED_PARTITION
        .errorIf(
            sure,
            message + (sure ? "" : OR_A_HASH),
            "Send records with a key and no partition number. That moves most of these keys: stop"
                + " the producer, let consumers catch up, then restart it.")
        .about(partition);
  }
}
