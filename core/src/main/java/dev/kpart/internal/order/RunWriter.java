package dev.kpart.internal.order;

import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.Combiner;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Deals one thread's records into shards by key, and passes each shard's on in runs. */
public final class RunWriter implements RecordVisitor {
  public static final int SHARDS = 1024;
  private static final int RUN_BYTES = 8 << 10;

  private final SequenceField.Reader reader;
  private final Combiner.Sink sink;
  private final Consumer<SequenceField.Reader> onClose;
  private final @Nullable ByteBuffer[] runs = new ByteBuffer[SHARDS];

  public RunWriter(
      SequenceField field, Combiner.Sink sink, Consumer<SequenceField.Reader> onClose) {
    reader = field.newReader();
    this.sink = sink;
    this.onClose = onClose;
  }

  @Override
  public void accept(RecordView view) {
    SequencedRecord record = reader.read(view);
    if (record == null) {
      return;
    }
    int shard = (int) TableHash.of(view.keyArray, view.keyOffset, view.keyLength) & (SHARDS - 1);
    int size = SequencedRecord.CODEC.size(record);
    ByteBuffer run = runs[shard];
    if (run != null && run.remaining() < size) {
      pass(shard, run);
    }
    if (run == null || run.remaining() < size) {
      run = ByteBuffer.allocate(Math.max(size, RUN_BYTES));
      runs[shard] = run;
    }
    SequencedRecord.CODEC.write(record, run);
  }

  @Override
  public void close() {
    for (int shard = 0; shard < SHARDS; shard++) {
      ByteBuffer run = runs[shard];
      if (run != null) {
        pass(shard, run);
        runs[shard] = null;
      }
    }
    onClose.accept(reader);
  }

  private void pass(int shard, ByteBuffer run) {
    sink.accept(
        shard,
        Arrays.copyOfRange(run.array(), run.arrayOffset(), run.arrayOffset() + run.position()));
    run.clear();
  }
}
