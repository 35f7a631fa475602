package dev.kpart.internal.find;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.Rule;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of a topic that have one key, or one value in a field.
 *
 * @param key the key that was sought; null if records are sought by their fields alone
 * @param where the conditions, each as FIELD=VALUE
 * @param expected the scheme by which a record is misplaced or not, if one is sure
 * @param partitions the topic's partition count
 * @param matched how many records were found; {@code records} may hold only the newest
 * @param records those that were found, in time order
 * @param spellings each distinct key among those found, on each partition
 * @param partitionsRead the partitions searched in full
 * @param basis why those partitions, as a sentence
 * @param exhaustive whether every partition was searched for every spelling, with no record hidden
 * @param partial which part of each partition was read; null for all of it
 * @param order the order of all the key's records; without a key, of those found
 */
public record FindReport(
    String topic,
    @Nullable Key key,
    List<String> where,
    @Nullable Scheme expected,
    int partitions,
    long matched,
    List<Found> records,
    List<Spelling> spellings,
    List<Integer> partitionsRead,
    String basis,
    boolean exhaustive,
    @Nullable String partial,
    OrderCheck order,
    List<Finding> findings) {

  /** How a record's key relates to the one sought. */
  public enum Match {
    EXACT,
    /** Another schema id, JSON layout, envelope or quoting. */
    ENCODING,
    /** Other letter case or surrounding spaces, which may be another entity. */
    CASE_OR_SPACES,
    /** The key with a Kafka Streams window after it. */
    WINDOW
  }

  /**
   * One record.
   *
   * @param timestamp milliseconds since the epoch; -1 if the record has none
   * @param time the same as text
   * @param value as text, or in hex if it is not UTF-8; null for a tombstone
   * @param valueHex its exact bytes
   * @param headers the record's headers
   * @param producerId its producer's id; null if it has none, or that cannot be told
   * @param misplaced whether the expected scheme would put it elsewhere; null if that cannot be
   *     told
   * @param sequence its value of the field that should rise; null if none was named, or it has none
   * @param order how that value stands to the key's earlier ones in the partition
   */
  public record Found(
      int partition,
      long offset,
      long timestamp,
      @Nullable Instant time,
      @Nullable Key key,
      @Nullable String value,
      @Nullable String valueHex,
      List<Header> headers,
      @Nullable Long producerId,
      @Nullable Boolean misplaced,
      @Nullable String sequence,
      @Nullable Mark order) {
    /** Copies a record, as yet taken to be in place. A repair's tombstone is not to be judged. */
    static Found of(RecordView record, @Nullable String sequence, @Nullable Mark order) {
      Key value = record.value();
      return new Found(
          record.partition,
          record.offset,
          record.time,
          record.time < 0 ? null : Instant.ofEpochMilli(record.time),
          record.key(),
          value == null ? null : value.text(),
          value == null ? null : value.hex(),
          record.headers().stream().map(Header::of).toList(),
          record.producerId == RecordView.NO_PRODUCER ? null : record.producerId,
          (record.keyLength < 0 || record.isRepair()) ? null : false,
          sequence,
          order);
    }

    /** Returns the same, held against the expected rule and with its key's decoded form. */
    Found judged(@Nullable Rule expected, KeyDisplay display) {
      int belongs =
          expected == null || key == null || misplaced == null ? Rule.NOWHERE : expected.place(key);
      return new Found(
          partition,
          offset,
          timestamp,
          time,
          key == null ? null : display.of(key),
          value,
          valueHex,
          headers,
          producerId,
          belongs < 0 ? null : belongs != partition,
          sequence,
          order);
    }
  }

  /**
   * One header.
   *
   * @param key the header's name
   * @param value as text
   * @param valueHex its exact bytes
   */
  public record Header(String key, @Nullable String value, @Nullable String valueHex) {
    static Header of(RecordView.Header header) {
      Key value = header.value();
      return new Header(
          header.name().text(),
          value == null ? null : value.text(),
          value == null ? null : value.hex());
    }
  }

  /**
   * One form of the key on one partition.
   *
   * @param match how it differs from the key that was sought
   * @param schemaId the schema id that it carries, if any
   * @param records how many have it on that partition
   */
  public record Spelling(
      Key key, Match match, @Nullable Integer schemaId, int partition, long records) {}
}
