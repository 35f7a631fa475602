package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;

/** Updated keys keep an older value in another partition. */
public record StaleTwins(long keys) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.STALE_TWINS.error(
        Words.count(keys, "updated key", "keeps", "keep")
            + " an older value in another partition. Compaction never removes it, and a rebuild"
            + " may end with it.",
        "Copy the topic with 'kpart migrate', which puts each key's records in one partition, in"
            + " order.");
  }
}
