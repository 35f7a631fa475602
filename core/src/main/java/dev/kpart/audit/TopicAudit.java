package dev.kpart.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.plan.Load;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The audit of one topic or dump. The counts that are nullable are null where the source lost what
 * they need.
 *
 * @param owner the team that a policy names, if any
 * @param summary the verdict in one sentence
 * @param partitions the partition count; null if a dump does not show it
 * @param partitionsInferred whether that count was worked out from the keys
 * @param partial which part was read; null for all of it
 * @param records the records that were read
 * @param keys distinct keys
 * @param nullKeys records without a key
 * @param splitKeys keys with records in two or more partitions; null if the input cannot show it
 * @param unexplainedKeys keys with a record that no known partitioner would have put there; null if
 *     the input cannot show it
 * @param lookalikeKeys keys with several spellings, which lie in two or more partitions
 * @param zombieKeys keys whose newest record is a tombstone, while their last one in another
 *     partition is a value
 * @param staleTwinKeys keys whose newest record is a value while another partition keeps an older
 *     one
 * @param strandedKeys keys with a value in a partition that the current partitioner does not use
 *     for them
 * @param writers the partitioners that placed the records, each a scheme at one partition count
 * @param sharedRecords records that two or more partitioners explain
 * @param example one split key
 * @param misplacedRecords records that are not where the expected partitioner puts their key
 * @param lastMisplaced the timestamp of the latest of those; null if there is none, or it has none
 * @param recordsSinceMisplaced about how many records have followed it; null if that cannot be told
 * @param originBy "producer", or the field by which the records are grouped
 * @param origins who wrote, the one with the most misplaced records first; empty if the source does
 *     not tell
 * @param telltale a header's value or a schema id that marks the misplaced records, if there is one
 * @param order whether each key's records are in order; null if the source cannot show it
 * @param safeOffsets where each partition stops holding misplaced records; empty while that goes on
 * @param groups the consumer groups that were asked for
 * @param load what each partition holds
 * @param findings the most serious first
 */
public record TopicAudit(
    String topic,
    @Nullable String owner,
    Verdict verdict,
    String summary,
    @Nullable Integer partitions,
    boolean partitionsInferred,
    @Nullable String partial,
    long records,
    long keys,
    long nullKeys,
    @Nullable Long splitKeys,
    @Nullable Long unexplainedKeys,
    long lookalikeKeys,
    long zombieKeys,
    long staleTwinKeys,
    long strandedKeys,
    List<InferredWriter> writers,
    long sharedRecords,
    @Nullable Example example,
    long misplacedRecords,
    @Nullable Instant lastMisplaced,
    @Nullable Long recordsSinceMisplaced,
    String originBy,
    List<Origin> origins,
    @Nullable Telltale telltale,
    @Nullable OrderCheck order,
    List<Offset> safeOffsets,
    List<Group> groups,
    List<Load> load,
    List<Finding> findings) {

  /**
   * A split key, the number of partitions it is in, and the first few of them in time.
   *
   * @param partitions how many partitions hold it
   * @param sightings the first few of those, in order of time
   */
  public record Example(Key key, int partitions, List<Sighting> sightings)
      implements Comparable<Example>, Serializable {
    @Override
    public int compareTo(Example other) {
      return key.compareTo(other.key);
    }
  }

  /**
   * A key's records on one partition: the first one's offset, and who would have put them there.
   *
   * @param offset that of the key's first record there
   * @param records how many the key has there
   * @param writer the partitioner that would have put them there
   */
  public record Sighting(
      int partition, @Nullable Long offset, long records, @Nullable String writer)
      implements Serializable {}

  /**
   * The records of one producer, of one value of a field, or of several such that are alike.
   *
   * @param origin the field's value, or words for the producer
   * @param members how many producers or values it stands for
   * @param producerId its producer id, if it has one
   * @param transactionalId its transactional id, if the broker tells it
   * @param clientHint the libraries that write batches like these
   * @param scheme what placed its misplaced records, or else all of them; null if that cannot be
   *     told
   * @param records how many it wrote
   * @param misplacedRecords how many of those are misplaced
   * @param lastMisplaced the time of its last misplaced record
   * @param fixed whether it has placed keys rightly since its last misplaced record
   * @param from the time of its first record
   * @param to the time of its last record
   */
  public record Origin(
      String origin,
      long members,
      @Nullable Long producerId,
      @Nullable String transactionalId,
      @Nullable String clientHint,
      @Nullable Scheme scheme,
      long records,
      long misplacedRecords,
      @Nullable Instant lastMisplaced,
      boolean fixed,
      @Nullable Instant from,
      @Nullable Instant to) {}

  /**
   * A field, such as {@code header:service}, and its value.
   *
   * @param field such as {@code header:service}
   * @param value that field's value
   */
  public record Telltale(String field, String value) {}

  public record Offset(int partition, long offset) {}

  /**
   * A consumer group's exposure.
   *
   * @param state whether it reads split keys out of order
   * @param keys the keys that put it in its state
   * @param reorderedKeys keys of which it has read a newer record, and not yet an older one
   * @param atRiskKeys keys with unread records in two partitions
   * @param examples a few of those keys
   * @param behind the partitions where it has not reached the safe offset, with its own offset
   */
  public record Group(
      String group,
      GroupState state,
      long keys,
      long reorderedKeys,
      long atRiskKeys,
      List<Key> examples,
      List<Offset> behind,
      String summary) {}
}
