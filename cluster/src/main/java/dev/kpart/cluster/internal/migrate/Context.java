package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.Progress;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.TableOptions;

/** What every part of a run works with. */
record Context(
    Connection connection,
    Request request,
    TableOptions options,
    SpillDirectory spillDirectory,
    Progress progress) {

  /** A run that may write must be allowed to; a plan need not be. */
  ValidateOnly validateOnly() {
    return new ValidateOnly(connection, request.execute());
  }

  Topics topics() {
    return new Topics(connection);
  }

  NamedGroups groups() {
    return new NamedGroups(connection, request);
  }

  /** Returns a reader that advances the current step, and calls the check between fetches. */
  RangeReader reader(Runnable check) {
    return new RangeReader(connection)
        .threads(options.threads())
        .progress(
            new Progress() {
              @Override
              public void advance(long units) {
                progress.advance(units);
                check.run();
              }
            });
  }
}
