package dev.kpart.cluster.internal.migrate.state;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch for the target that is saved before it is sent. It names its records in the source, so
 * any run can tell whether it arrived, and make the same one again if not.
 */
public final class PendingBatch {
  public int partition;
  public int records;
  public List<Span> spans = new ArrayList<>();

  /** The partition's {@link Checksum#hash} without these records. */
  public long hashBefore;

  public long hash;
  public long bytes;
  public int nullKeys;
  public int untimedRecords;

  /**
   * The records between two offsets of a source partition that belong in the batch's partition.
   * Each group has read all of them or none.
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  @JsonPropertyOrder({"partition", "from", "to", "records"})
  public static final class Span {
    public int partition;
    public long from;
    public long to;
    public int records;
  }
}
