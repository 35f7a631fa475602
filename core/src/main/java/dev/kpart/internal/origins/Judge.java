package dev.kpart.internal.origins;

import dev.kpart.Scheme;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.writers.Odds;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.TimeSpan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Judges single records against the rules that an audit has found, and against the common schemes,
 * which a small writer may use unnoticed.
 */
final class Judge {
  /**
   * One way of placing keys: a scheme at each count at which it was seen, or a rule without a hash.
   *
   * @param seen whether the audit found it
   */
  record Placement(List<Rule> rules, boolean seen) {
    @Nullable Scheme scheme() {
      return rules.get(0) instanceof Hashed hashed ? hashed.scheme() : null;
    }
  }

  /** What one record shows. Each thread fills its own again and again. */
  static final class Judgement {
    boolean keyed;
    int keyHash;
    boolean misplaced;

    /** It is where it belongs, and no other rule that was found would have put it there. */
    boolean surelyRight;

    /** A bit for each placement that would not have put it there. */
    long misfits;

    /** Whether it is from the time between the first and the last misplaced record. */
    boolean duringMisplacing;
  }

  final List<Placement> placements = new ArrayList<>();
  private final @Nullable Rule expected;
  private final long from;
  private final long to;

  Judge(AuditFacts audit) {
    expected = audit.expectedRule();
    TimeSpan misplacing = audit.misplacedTimes();
    from = misplacing.isKnown() ? misplacing.from : Long.MIN_VALUE;
    to = misplacing.isKnown() ? misplacing.to : Long.MAX_VALUE;
    Map<Object, List<Rule>> byHash = new LinkedHashMap<>();
    for (Rule rule : audit.writers.rules()) {
      Object hash = rule instanceof Hashed hashed ? List.of(hashed.scheme(), hashed.codec()) : rule;
      byHash.computeIfAbsent(hash, unused -> new ArrayList<>()).add(rule);
    }
    byHash.values().forEach(rules -> placements.add(new Placement(rules, true)));
    Integer partitions = audit.writers.partitions();
    KeyCodec codec = expected instanceof Hashed hashed ? hashed.codec() : PlainKeys.CODEC;
    for (Scheme scheme : Odds.COMMON) {
      if (partitions != null && !byHash.containsKey(List.of(scheme, codec))) {
        placements.add(new Placement(List.of(new Hashed(scheme, partitions, codec)), false));
      }
    }
  }

  void judge(RecordView record, Judgement judgement) {
    judgement.keyed = record.keyLength >= 0;
    if (!judgement.keyed) {
      return;
    }
    int belongs = expected == null ? Rule.NOWHERE : expected.place(record);
    judgement.keyHash = (int) TableHash.of(record.keyArray, record.keyOffset, record.keyLength);
    judgement.misplaced = belongs >= 0 && belongs != record.partition;
    judgement.surelyRight = belongs == record.partition;
    judgement.duringMisplacing = record.time < 0 || (record.time >= from && record.time <= to);
    judgement.misfits = 0;
    for (int i = 0; i < placements.size(); i++) {
      Placement placement = placements.get(i);
      boolean fits = false;
      for (Rule rule : placement.rules) {
        boolean isExpected = rule.equals(expected);
        boolean allowed = rule.allows(isExpected ? belongs : rule.place(record), record.partition);
        judgement.surelyRight &= isExpected || !allowed || !placement.seen;
        fits |= allowed;
      }
      judgement.misfits |= fits ? 0 : 1L << i;
    }
  }

  /** Returns the placements that are not among these misfits. */
  List<Placement> fitting(long misfits) {
    return IntStream.range(0, placements.size())
        .filter(i -> (misfits >> i & 1) == 0)
        .mapToObj(placements::get)
        .toList();
  }
}
