package dev.kpart.internal.find;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Follows one key's records in one partition, in offset order, for a timestamp that goes back. */
public final class TimeReversal {
  /** How many records are shown on each side of the first that goes back. */
  private static final int CONTEXT = 2;

  public record Stamp(long offset, long timestamp) {}

  private final Deque<Stamp> example = new ArrayDeque<>();
  private long latest = Long.MIN_VALUE;
  private long records;
  private long followingToShow = CONTEXT;

  void add(long offset, long timestamp) {
    if (timestamp < 0) {
      return;
    }
    if (records == 0 && example.size() > CONTEXT) {
      example.removeFirst();
    }
    if (records == 0 || followingToShow-- > 0) {
      example.add(new Stamp(offset, timestamp));
    }
    records += timestamp < latest ? 1 : 0;
    latest = Math.max(latest, timestamp);
  }

  /** Returns how many records are stamped earlier than one before them. */
  public long records() {
    return records;
  }

  /** Returns the first of those among its neighbours, in offset order. */
  public List<Stamp> example() {
    return List.copyOf(example);
  }
}
