package dev.kpart.cluster.internal.batches;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.CompressionType;

/**
 * The whole batches that one fetch gave for one partition.
 *
 * @param from the offset asked for; the first batch may begin before it
 * @param to the offset that the next fetch asks for, or the end of the range if that is less
 * @param epoch the leader epoch of the last batch, or -1
 * @param aborted the transactions among these batches that were aborted
 */
public record Fetched(
    TopicPartition partition,
    long from,
    long to,
    int epoch,
    ByteBuffer batches,
    List<Abort> aborted) {
  /** Returns Kafka's name for the codec of the largest batch. */
  public String codec() {
    int largest = 0;
    int codec = 0;
    for (int at = 0, size; (size = BatchHeader.size(batches, at)) > 0; at += size) {
      if (size > largest) {
        largest = size;
        // The older formats have one byte of attributes, right after the format.
        codec =
            batches.get(
                    at
                        + (BatchHeader.isOldFormat(batches, at)
                            ? BatchHeader.MAGIC
                            : BatchHeader.ATTRIBUTES)
                        + 1)
                & BatchHeader.CODEC_BITS;
      }
    }
    return CompressionType.forId(codec).name;
  }

  /** From this offset to its next abort marker, the producer's batches do not count. */
  record Abort(long producerId, long firstOffset) {}
}
