package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.migrate.cutover.NamedGroups;
import dev.kpart.cluster.internal.migrate.plan.ValidateOnly;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.Progress;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.TableOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every part of a run works with.
 *
 * @param targetCluster holds the target, the state and the transactions; often the source's too
 * @param checkpoint called between fetches, where it may end the run by throwing
 */
public record Context(
    Connection sourceCluster,
    Connection targetCluster,
    Request request,
    TableOptions options,
    SpillDirectory spillDirectory,
    Progress progress,
    Runnable checkpoint) {

  public Context silent() {
    return new Context(
        sourceCluster, targetCluster, request, options, spillDirectory, Progress.NONE, checkpoint);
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
