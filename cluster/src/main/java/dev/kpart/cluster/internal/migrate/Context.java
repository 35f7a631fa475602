package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.cutover.NamedGroups;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.plan.ValidateOnly;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.Progress;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.TableOptions;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every part of a run works with.
 *
 * @param targetCluster holds the target, the state and the transactions; often the source's too
 * @param checkpoint called between fetches, where it may end the run by throwing
 * @param notes what any report of this run has to say besides
 * @param doubtfulKeys those that the report counts
 */
public record Context(
    Connection sourceCluster,
    Connection targetCluster,
    Request request,
    TableOptions options,
    SpillDirectory spillDirectory,
    Progress progress,
    Runnable checkpoint,
    List<Finding> notes,
    Doubts doubtfulKeys) {

  public Context silent() {
    return with(request, Progress.NONE);
  }

  Context with(Request resolved, Progress listener) {
    return new Context(
        sourceCluster,
        targetCluster,
        resolved,
        options,
        spillDirectory,
        listener,
        checkpoint,
        notes,
        doubtfulKeys);
  }

  /** A run that may write must be allowed to; a plan need not be. */
  public ValidateOnly validateOnly() {
    return new ValidateOnly(targetCluster, request.execute());
  }

  public Topics targetTopics() {
    return new Topics(targetCluster);
  }

  public NamedGroups groups() {
    return new NamedGroups(sourceCluster, request);
  }

  public NamedGroups targetGroups() {
    return new NamedGroups(targetCluster, request);
  }

  public List<NamedGroups> groupsOnEachCluster() {
    return request.otherCluster() ? List.of(groups(), targetGroups()) : List.of(groups());
  }

  /** Returns null if the target is on the same cluster. */
  public @Nullable String sourceClusterId() {
    return request.otherCluster()
        ? requireNonNullElse(sourceCluster.stamp().cluster().id(), "unknown")
        : null;
  }

  /** Returns a reader that advances the current step, and calls the check between fetches. */
  public RangeReader sourceReader(Runnable check) {
    return reader(sourceCluster, check);
  }

  /** Reads the source beside the current step, and without advancing it. */
  public void scanSource(
      TopicInfo source, long[] from, long[] to, Supplier<RecordVisitor> visitors) {
    silent().sourceReader(() -> {}).scan(source, OffsetRange.between(source, from, to), visitors);
  }

  public RangeReader targetReader() {
    return reader(targetCluster, () -> {});
  }

  private RangeReader reader(Connection cluster, Runnable check) {
    return new RangeReader(cluster)
        .threads(options.threads())
        .progress(
            new Progress() {
              @Override
              public void advance(long units) {
                progress.advance(units);
                checkpoint.run();
                check.run();
              }
            });
  }
}
