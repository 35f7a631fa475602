package dev.kpart.formats.internal.input;

import dev.kpart.Key;
import dev.kpart.internal.table.RecordSink;

/** Tells a listener each record's key, and nothing else of it. */
record KeyListenerSink(Input.KeyListener listener) implements RecordSink {
  @Override
  public void add(
      byte[] key, int start, int length, int partition, long offset, long time, int valueLength) {
    addWeighted(key, start, length, partition, 1);
  }

  @Override
  public void addWeighted(byte[] key, int start, int length, int partition, long records) {
    listener.key(length < 0 ? null : Key.of(key, start, length));
  }

  @Override
  public void caughtUp() {
    listener.caughtUp();
  }
}
