package dev.kpart.formats.internal.input;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.Input.KeyListener;
import dev.kpart.internal.table.KeyTable;

/** Where one thread's records go. The arguments are those of {@link KeyTable.Writer}. */
interface RecordSink {
  void add(
      byte[] key, int start, int length, int partition, long offset, long time, int valueLength);

  void addWeighted(byte[] key, int start, int length, int partition, long records);

  default void caughtUp() {}

  default void finish() {}

  record ToTable(KeyTable.Writer writer) implements RecordSink {
    @Override
    public void add(
        byte[] key, int start, int length, int partition, long offset, long time, int valueLength) {
      writer.add(key, start, length, partition, offset, time, valueLength);
    }

    @Override
    public void addWeighted(byte[] key, int start, int length, int partition, long records) {
      if (records > 0) {
        writer.addWeighted(key, start, length, partition, records);
      }
    }

    @Override
    public void finish() {
      writer.close();
    }
  }

  record ToListener(KeyListener listener) implements RecordSink {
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
}
