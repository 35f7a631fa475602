package dev.kpart.internal.origins;

import dev.kpart.Key;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One read of a topic's records that adds them up by origin, in bounded memory. */
public final class OriginPass {
  /** For each thread. A tally takes at most 300 bytes. */
  static final int MOST_ORIGINS = 20_000;

  /** Longer values are cut, which may join origins that differ only after that. */
  static final int LONGEST_VALUE = 200;

  final Map<OriginId, OriginTally> origins = new HashMap<>();
  final Telltales telltales = new Telltales();
  final @Nullable RecordField by;
  private final @Nullable Judge judge;

  OriginPass(@Nullable RecordField by, @Nullable Judge judge) {
    this.by = by;
    this.judge = judge;
  }

  /** Makes a pass that only counts, and is cheap enough to go along with a topic's first read. */
  public static OriginPass counting(@Nullable RecordField by) {
    return new OriginPass(by, null);
  }

  /** Returns one thread's way into the pass. Its records count once it is closed. */
  public RecordVisitor newVisitor() {
    return new Visitor();
  }

  static Key cut(Key value) {
    return value.length() <= LONGEST_VALUE ? value : Key.of(value.bytes(), 0, LONGEST_VALUE);
  }

  private final class Visitor implements RecordVisitor {
    private final Map<OriginId, OriginTally> own = new HashMap<>();
    private final Telltales ownTelltales = new Telltales();
    private final Judge.Judgement judgement = new Judge.Judgement();

    /** A batch has one producer, so most records have that of the last. */
    private @Nullable OriginTally last;

    private long lastProducerId;
    private ClientHint lastHint = ClientHint.NONE;

    @Override
    public void accept(RecordView record) {
      if (record.isRepair()) {
        return;
      }
      OriginTally tally = last;
      if (tally == null
          || by != null
          || record.producerId != lastProducerId
          || record.clientHint != lastHint) {
        tally = tallyOf(record);
      }
      if (judge == null) {
        tally.add(record);
      } else {
        judge.judge(record, judgement);
        tally.add(record, judgement);
        ownTelltales.add(record, judgement);
      }
    }

    @Override
    public void close() {
      synchronized (origins) {
        own.forEach((id, tally) -> origins.merge(id, tally, OriginTally::merge));
        telltales.merge(ownTelltales);
      }
    }

    private OriginTally tallyOf(RecordView record) {
      OriginId id = OriginId.of(record, by);
      boolean fits =
          own.size() < MOST_ORIGINS || id instanceof OriginId.Anonymous || own.containsKey(id);
      OriginTally tally =
          own.computeIfAbsent(fits ? id : new OriginId.Overflow(), unused -> new OriginTally());
      tally.addProducer(record.clientHint, record.transactional);
      last = tally;
      lastProducerId = record.producerId;
      lastHint = record.clientHint;
      return tally;
    }
  }
}
