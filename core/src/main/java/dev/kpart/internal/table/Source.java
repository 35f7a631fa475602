package dev.kpart.internal.table;

import dev.kpart.Finding;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a key table's records came from, and what that source could not tell.
 *
 * @param name the topic, or the file
 * @param partitions the partition count, if it is known
 * @param columns what the source tells about each record
 * @param compacted whether the topic is compacted, if that is known
 * @param tombstoneMillis the topic's delete.retention.ms, if known
 * @param partial which part was read, such as "since 2026-12-19T11:22:40Z"; null for all of it
 * @param hidesRecords whether an open transaction kept records from the read
 * @param groups the groups that the table tracks, in its order
 * @param notes what the reader has to tell the user; every report passes these on
 */
public record Source(
    String name,
    Kind kind,
    @Nullable Integer partitions,
    Set<Column> columns,
    KeyBytes keyBytes,
    @Nullable Boolean compacted,
    @Nullable Long tombstoneMillis,
    @Nullable String partial,
    boolean hidesRecords,
    List<GroupOffsets> groups,
    List<Finding> notes)
    implements Serializable {

  public enum Kind {
    TOPIC,
    FILE
  }

  public enum Column {
    /** Without it, as in a key list, every record is on partition 0. */
    PARTITION,
    /** Without it, offsets are any numbers that rise through the file. */
    OFFSET,
    TIME,
    /** The value's size, and whether it is null. */
    VALUE
  }

  /** Whether the keys in the table are the bytes that the producer hashed. */
  public enum KeyBytes {
    EXACT,
    /** Printed by a tool that may have deserialized them, such as a long to its digits. */
    PRINTED,
    /** Known to be damaged, so no hash can be checked. A note says how. */
    MANGLED,
    /** Taken from a field of each record, so no hash has placed them. */
    FIELD
  }

  public Source {
    columns = Set.copyOf(columns);
    groups = List.copyOf(groups);
    notes = List.copyOf(notes);
  }

  /** Describes a whole topic, with nothing known of its settings. */
  public static Source topic(String name, int partitions, List<GroupOffsets> groups) {
    return topic(name, partitions, setting -> null, null, groups, List.of());
  }

  /** Describes a topic or a part of it. A setting that is not known is null. */
  public static Source topic(
      String name,
      int partitions,
      Function<String, @Nullable String> settings,
      @Nullable String partial,
      List<GroupOffsets> groups,
      List<Finding> notes) {
    String policy = settings.apply("cleanup.policy");
    String tombstoneMillis = settings.apply("delete.retention.ms");
    return new Source(
        name,
        Kind.TOPIC,
        partitions,
        EnumSet.allOf(Column.class),
        KeyBytes.EXACT,
        policy == null ? null : policy.contains("compact"),
        tombstoneMillis == null ? null : Long.valueOf(tombstoneMillis),
        partial,
        false,
        groups,
        notes);
  }

  public static Source file(
      String name,
      @Nullable Integer partitions,
      Set<Column> columns,
      KeyBytes keyBytes,
      List<Finding> notes) {
    return new Source(
        name, Kind.FILE, partitions, columns, keyBytes, null, null, null, false, List.of(), notes);
  }

  /** Returns the same, for a read that stopped at these ends. */
  public Source readTo(CommittedEnds ends) {
    return new Source(
        name,
        kind,
        partitions,
        columns,
        keyBytes,
        compacted,
        tombstoneMillis,
        partial,
        ends.hidden() > 0,
        groups,
        notes);
  }

  /** Returns the same, for a table whose keys were taken from a field. */
  public Source keyedByField() {
    return new Source(
        name,
        kind,
        partitions,
        columns,
        KeyBytes.FIELD,
        false,
        null,
        partial,
        hidesRecords,
        groups,
        notes);
  }

  /** Returns whether it says where each key is, and kept the keys intact. */
  public boolean showsPlacement() {
    return has(Column.PARTITION) && keyBytes != KeyBytes.MANGLED;
  }

  /** Returns whether it can tell which of a key's records is the newest. */
  public boolean showsOrder() {
    return kind == Kind.TOPIC || has(Column.TIME);
  }

  public boolean has(Column column) {
    return columns.contains(column);
  }
}
