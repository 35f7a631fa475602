package dev.kpart.cluster.internal.migrate;

import dev.kpart.internal.Progress;
import dev.kpart.internal.Words;

/** The steps of a run, in order, as the progress line names them. */
public enum Step {
  CHECKING,
  TAKING_OVER,
  RESUMING,
  SURVEYING,
  ORDERING,
  PLACING_GROUPS,
  PREPARING,
  REHEARSING,
  COPYING,
  VERIFYING,
  RESTORING_SETTINGS,
  MOVING_GROUPS,
  CONFIRMING;

  public void start(Progress progress) {
    start(progress, -1);
  }

  public void start(Progress progress, long records) {
    progress.start(Words.of(this).replace('-', ' '), records, "records");
  }
}
