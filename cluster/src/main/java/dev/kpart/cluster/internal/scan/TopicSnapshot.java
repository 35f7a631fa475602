package dev.kpart.cluster.internal.scan;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.report.ReadNotes;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;

public record TopicSnapshot(
    TopicInfo topic, List<GroupOffsets> groups, Extent extent, List<Finding> notes) {
  public static TopicSnapshot take(
      Connection connection, String name, GroupChoice groups, ScanRange range) {
    TopicInfo topic = connection.describe(name);
    List<Finding> notes = new ArrayList<>();
    // Before the end offsets, so that no group seems to have read more than the table holds.
    List<GroupOffsets> offsets = groups.fetch(connection, topic, notes);
    Extent extent = Extent.of(connection, topic, range);
    if (topic.configs() == null) {
      notes.add(ReadNotes.settingsHidden(name));
    }
    return new TopicSnapshot(topic, offsets, extent, List.copyOf(notes));
  }

  /** Describes a key table that holds the whole extent. */
  public Source source() {
    return extent.source(topic, groups, notes);
  }
}
