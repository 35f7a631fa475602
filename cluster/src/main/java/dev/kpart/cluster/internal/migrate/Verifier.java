package dev.kpart.cluster.internal.migrate;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.Checksum;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.Words;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Reads back what the target has gained since it was last verified. Each partition must hold the
 * very records that were written to it, in that order, and each key must be where the scheme puts
 * it. A key is in one partition, so this is also its order.
 */
final class Verifier {
  private final Context context;
  private final State state;
  private final Placer placer;
  private final List<Checksum> found;
  private final long[] misplaced;

  Verifier(Context context, State state) {
    this.context = context;
    this.state = state;
    this.placer = state.targetPlacer();
    this.found = state.target.stream().map(partition -> partition.verified.copy()).toList();
    this.misplaced = new long[found.size()];
  }

  /** Returns what is wrong. If nothing is, the state notes how far the target is verified. */
  List<String> verify() {
    TopicInfo target = context.connection().describe(state.setup.target());
    if (!target.id().toString().equals(state.targetId) || target.partitions() != found.size()) {
      return List.of("it was re-created or grown during the copy");
    }
    long[] from = state.ofTarget(partition -> partition.verifiedTo);
    // Not the committed end, which lags behind a commit until its markers land.
    long[] to = Offsets.max(context.topics().written(target), state.ofTarget(p -> p.end));
    Step.VERIFYING.start(context.progress(), Offsets.between(from, to));
    context
        .reader(() -> {})
        .read(target.name(), Offsets.ranges(target.name(), from, to), Sink::new);
    long[] starts = context.topics().starts(target);
    List<String> faults =
        IntStream.range(0, to.length)
            .mapToObj(p -> fault(p, starts[p]))
            .flatMap(Optional::stream)
            .toList();
    for (int p = 0; p < to.length && faults.isEmpty(); p++) {
      state.target.get(p).verified = found.get(p);
      state.target.get(p).verifiedTo = to[p];
    }
    return faults;
  }

  private Optional<String> fault(int p, long start) {
    // What an earlier run verified is not read again, but it must still be there.
    if (start > state.target.get(p).start) {
      return Optional.of("p%s has dropped its records below offset %s".formatted(p, start));
    }
    Checksum expected = state.target.get(p).copied;
    Checksum actual = found.get(p);
    if (actual.records != expected.records) {
      return Optional.of(
          "p%s has %s, not %s"
              .formatted(p, Words.count(actual.records, "record"), Words.number(expected.records)));
    }
    if (misplaced[p] > 0) {
      return Optional.of("p%s has %s".formatted(p, Words.count(misplaced[p], "misplaced record")));
    }
    return actual.hash == expected.hash
        ? Optional.empty()
        : Optional.of("the records of p%s differ in content or order".formatted(p));
  }

  /** One thread reads the whole of a partition, so each checksum has one writer. */
  private final class Sink implements KeysOnly {
    @Override
    public ByteBuffer retainValue(ByteBuffer value) {
      int offset = value.arrayOffset() + value.position();
      long digest = Checksum.digest(value.array(), offset, value.remaining());
      return ByteBuffer.allocate(Long.BYTES).putLong(0, digest);
    }

    @Override
    public void accept(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
      byte[] key = KeysOnly.key(record);
      long value = record.value() == null ? Checksum.digest(null) : record.value().getLong(0);
      found.get(record.partition()).add(record.timestamp(), key, value, record.headers());
      int place = placer.partition(key);
      if (place != Scheme.RANDOM && place != record.partition()) {
        misplaced[record.partition()]++;
      }
    }
  }
}
