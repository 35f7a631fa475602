package dev.kpart.cluster.internal.migrate.cutover;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.table.CommittedEnds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * What reached the source after the migration was done, and is not in the target.
 *
 * @param records the committed records that were counted
 * @param offsets all that was written, with markers and aborted records
 * @param uncounted the offsets that an open transaction hides, or that retention has deleted
 */
public record LateRecords(long records, long offsets, long uncounted) {
  public static LateRecords count(Context context, State state) {
    Connection connection = context.sourceCluster();
    TopicInfo source = connection.describe(state.setup.source());
    // A partition that was added since is late from its start.
    long[] next = Arrays.copyOf(state.next(), source.partitions());
    CommittedEnds ends = connection.ends(source);
    long[] from = Offsets.max(next, context.sourceCluster().offsets().starts(source));
    LongAdder records = new LongAdder();
    context
        .sourceReader(() -> {})
        .read(
            source,
            OffsetRange.between(source, from, ends.committed()),
            () -> record -> records.increment());
    long offsets = Offsets.between(next, Offsets.max(ends.written(), ends.committed()));
    // An interrupted catch-up may or may not have written these.
    long pending = state.pendingRecords();
    return new LateRecords(
        records.sum() + pending,
        offsets + pending,
        offsets - Offsets.between(from, ends.committed()));
  }

  public List<Finding> findings(Setup setup) {
    List<Finding> findings = new ArrayList<>();
    if (records > 0 || uncounted > 0) {
      String counted =
          "%s %s that %s lacks"
              .formatted(
                  setup.source() + " has",
                  Words.count(records, "committed record"),
                  setup.target());
      findings.add(
          MigrateCode.LATE_RECORDS.error(
              counted
                  + (uncounted == 0
                      ? "."
                      : ", and up to %s more were deleted or are behind an open transaction."
                          .formatted(Words.number(uncounted))),
              Prose.of(
                  "Do not delete %s. Move its producer to %s, and then run this with %s.",
                  setup.source(), setup.target(), Flag.CATCH_UP)));
    }
    if (offsets > 0) {
      findings.add(
          MigrateCode.WRITTEN_SINCE.warning(
              "Up to %s reached %s after the migration, and not %s."
                  .formatted(Words.count(offsets, "record"), setup.source(), setup.target()),
              "Find the producer that still writes there."));
    }
    return findings;
  }
}
