package dev.kpart.cluster.internal.migrate.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.internal.migrate.Doubt;
import dev.kpart.internal.spill.Codec;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Any number of doubts, of which each key's first is kept. */
public final class Doubts {
  private static final Codec<Doubt> CODEC =
      new Codec<>() {
        @Override
        public int size(Doubt item) {
          return 1 + item.reason().name().length() + item.key().length();
        }

        @Override
        public void write(Doubt item, ByteBuffer to) {
          byte[] reason = item.reason().name().getBytes(UTF_8);
          to.put((byte) reason.length).put(reason).put(item.key().bytes());
        }

        @Override
        public Doubt read(ByteBuffer from) {
          byte[] reason = new byte[from.get()];
          from.get(reason);
          return new Doubt(Codec.restAsKey(from), Doubt.Reason.valueOf(new String(reason, UTF_8)));
        }
      };

  private final Sorter<Doubt> sorter;
  private volatile boolean empty = true;

  public Doubts(SpillDirectory spillDirectory) {
    sorter =
        new Sorter<>(
            spillDirectory, CODEC, Comparator.comparing(Doubt::key).thenComparing(Doubt::reason));
  }

  /** Adds a doubt, from any thread. */
  public void add(Doubt doubt) {
    sorter.add(doubt);
    empty = false;
  }

  /** Returns whether none was ever added. */
  public boolean isEmpty() {
    return empty;
  }

  /** Hands over one doubt for each key, in key order, and returns how many there were. */
  public long drain(Consumer<Doubt> sink) {
    AtomicReference<Key> last = new AtomicReference<>();
    AtomicLong count = new AtomicLong();
    sorter.drain(
        doubt -> {
          if (!doubt.key().equals(last.getAndSet(doubt.key()))) {
            count.incrementAndGet();
            sink.accept(doubt);
          }
        });
    return count.get();
  }
}
