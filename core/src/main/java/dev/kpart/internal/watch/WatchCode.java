package dev.kpart.internal.watch;

import dev.kpart.internal.report.FindingCode;

/** What a watch can find. */
public enum WatchCode implements FindingCode {
  WATCH_BEHIND("A watch has not caught up with a topic for a while, so its findings are late."),
  WATCH_GAP("A watch missed records, which were deleted or damaged before it could read them.");

  private final String meaning;

  WatchCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
