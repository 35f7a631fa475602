package dev.kpart.internal.repair;

import dev.kpart.internal.repair.RepairReport.Action;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.spill.Codec;
import java.nio.ByteBuffer;
import java.util.List;

/** A listed key in a temporary file. */
public final class EntryCodec implements Codec<Entry> {
  private static final List<Action> ACTIONS = List.of(Action.values());

  @Override
  public int size(Entry item) {
    return 2 * Integer.BYTES + item.key().length();
  }

  @Override
  public void write(Entry item, ByteBuffer to) {
    to.putInt(ACTIONS.indexOf(item.action())).putInt(item.partition()).put(item.key().bytes());
  }

  @Override
  public Entry read(ByteBuffer from) {
    Action action = ACTIONS.get(from.getInt());
    int partition = from.getInt();
    return new Entry(Codec.restAsKey(from), partition, action);
  }
}
