package dev.kpart.internal.skew;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;

/** Words why records without a key are skewed, and whether that will last. */
final class UnkeyedFindings {
  private static final String KEEPERS =
      "Flink's fixed partitioner gives each subtask one partition: set 'sink.partitioner' ="
          + " 'default'. librdkafka's murmur2, consistent and fnv1a partitioners send every null"
          + " key to one partition: use their _random forms. Otherwise look for a producer that"
          + " names the partition.";

  private UnkeyedFindings() {}

  /** Adds the cause and the fix to a sentence that gives the numbers. */
  static Finding of(UnkeyedSpread spread, String numbers) {
    String used = Words.partitions(spread.used(), 8);
    String lasts =
        spread.beyondBatches()
            ? " More volume will not change that, unless a large batch.size or compression makes a"
                + " batch hold far more than 16 KB."
            : " That lasts, unless these are Java producers that have yet to fill their first batch"
                + " (batch.size, 16 KB by default); the fullest partition has about "
                + Words.bytes(spread.busiestBytes())
                + ".";
    String cause =
        switch (spread.kind()) {
          case EVERY_SECOND ->
              "Every second partition gets an equal share, and the others are skipped: a"
                  + " round-robin counter moves twice for each record. More volume will not change"
                  + " that.";
          case ONE_PARTITION -> "No other partition has any." + lasts;
          case KEPT_PARTITIONS ->
              "Only " + used + " get any, as when a few producers each keep one partition." + lasts;
          case FAVOURED ->
              "That is more than batches dealt at random would give it: a producer keeps to it, or"
                  + " favours its broker."
                  + lasts;
          case STICKY ->
              "They came in runs, as from a sticky producer that fills a batch and moves on.";
          case UNCLEAR ->
              "These records do not show whether producers move on after each batch or keep one"
                  + " partition each.";
        };
    String fix =
        switch (spread.kind()) {
          case EVERY_SECOND ->
              "Java's RoundRobinPartitioner does this from 2.4 to 3.9.1. Remove partitioner.class,"
                  + " or upgrade the client to 3.9.2 or later.";
          case ONE_PARTITION, KEPT_PARTITIONS -> KEEPERS;
          case FAVOURED ->
              "Java producers from 2.4 to 3.2 favour a slow broker, and later ones a fast one"
                  + " unless partitioner.adaptive.partitioning.enable=false. "
                  + KEEPERS;
          case STICKY ->
              "Java producers stay on one partition for about batch.size bytes, which evens out"
                  + " with volume ('kpart unkeyed' shows how fast).";
          case UNCLEAR ->
              "Read more of the topic, with its times and values, as kcat -J keeps them.";
        };
    return AuditCode.NULL_KEYS.warning(numbers + " " + cause, fix).about(Words.of(spread.kind()));
  }
}
