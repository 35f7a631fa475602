package dev.kpart.formats.internal.describe;

import dev.kpart.internal.groups.GroupMember;
import dev.kpart.internal.offsets.PartitionId;
import org.jspecify.annotations.Nullable;

/**
 * One line of a table of offsets. A number that the tool did not know is {@link LagSample#UNKNOWN}.
 *
 * @param group null where the table has no such column
 * @param partition null for a member that has none
 * @param owner without an assignment
 */
record OffsetRow(
    @Nullable String group,
    @Nullable PartitionId partition,
    long committed,
    long start,
    long end,
    @Nullable GroupMember owner) {}
