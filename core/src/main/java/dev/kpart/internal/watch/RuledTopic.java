package dev.kpart.internal.watch;

import dev.kpart.Finding;
import dev.kpart.internal.check.CheckedTopic;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.policy.PolicyJudge;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a watched topic to what its policy or a flag asks, beside what is always watched. */
final class RuledTopic {
  final TopicWatch watch;
  final TopicRules rules;
  final @Nullable OrderWatch order;
  private final Recurrence unkeyed;
  private long nullKeys;

  RuledTopic(WatchSettings settings, int partitions, TopicRules rules, @Nullable OrderWatch order) {
    watch = new TopicWatch(settings, partitions);
    unkeyed = settings.newRecurrence();
    this.rules = rules;
    this.order = order;
  }

  void addEarlier(RecordView record) {
    watch.addEarlier(record);
    if (order != null) {
      order.addEarlier(record);
    }
  }

  void add(RecordView record, long now) {
    if (record.keyLength < 0) {
      nullKeys++;
      unkeyed.seen(now);
    }
    watch.add(record, now);
    if (order != null) {
      order.add(record, now);
    }
  }

  /** Call when some of a partition's records are missed, since a tombstone may be among them. */
  void forget(int partition) {
    if (order != null) {
      order.forget(partition);
    }
  }

  List<Measured> alarms(long now, long readUpTo) {
    List<Measured> alarms = new ArrayList<>(watch.alarms(now, readUpTo));
    if (order != null) {
      order.alarm(now, readUpTo).map(Measured::of).ifPresent(alarms::add);
    }
    return alarms;
  }

  /** Leaves out what the rules excuse, and adds the rules that are broken. */
  List<Measured> underRules(List<Measured> holding, int partitions, long readUpTo) {
    nullKeys = unkeyed.holds(readUpTo) ? nullKeys : 0;
    List<Finding> broken =
        new PolicyJudge(rules)
            .broken(partitions, nullKeys, holding.stream().map(Measured::finding).toList());
    return Stream.concat(
            holding.stream().filter(found -> CheckedTopic.excused(rules, found).equals(found)),
            broken.stream().map(Measured::of))
        .toList();
  }
}
