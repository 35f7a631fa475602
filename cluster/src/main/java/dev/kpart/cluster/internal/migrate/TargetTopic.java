package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Creates the target with its settings held back, and restores them at the end. */
record TargetTopic(Context context, State state) {

  /**
   * Returns the settings that the target needs for the copy, and notes the held ones in the state.
   */
  Map<String, String> hold(Situation situation, int largestRecord) {
    TopicInfo existing = situation.target();
    TopicInfo model = existing == null ? situation.source() : existing;
    return HeldSettings.hold(state, Topics.settingsInEffect(model), largestRecord);
  }

  /** The state is saved first, or a crash would leave held settings that pass for the real ones. */
  void prepare(Situation situation, int largestRecord, Transactions transactions) {
    Topics topics = context.topics();
    Map<String, String> settings = hold(situation, largestRecord);
    transactions.commit(state);
    TopicInfo target = situation.target();
    if (target == null) {
      int replicas = state.setup.replicationFactor();
      target = topics.create(state.setup.target(), state.target.size(), replicas, settings);
    }
    if (state.targetId == null) {
      Preflight.checkUnused(context, target);
      state.targetId = target.id().toString();
      long[] starts = topics.starts(target);
      for (int p = 0; p < starts.length; p++) {
        State.TargetPartition partition = state.target.get(p);
        partition.start = starts[p];
        partition.end = starts[p];
        partition.verifiedTo = starts[p];
      }
      transactions.commit(state);
    }
    configure(target, settings, Set.of());
  }

  /** Restores every held setting that drops no copied record, and returns the rest with reasons. */
  Map<String, String> restore() {
    TopicInfo target = context.connection().describe(state.setup.target());
    Map<String, String> unsafe =
        state.records() == 0
            ? Map.of()
            : HeldSettings.unsafeToRestore(
                state, System.currentTimeMillis(), () -> context.topics().largestPartition(target));
    Set<String> restored = new HashSet<>(state.held.keySet());
    restored.removeAll(unsafe.keySet());
    Map<String, String> settings = new TreeMap<>(state.setup.settings());
    settings.keySet().retainAll(restored);
    configure(target, settings, restored);
    return unsafe;
  }

  /** Leaves alone any setting that is neither set nor cleared. */
  private void configure(TopicInfo target, Map<String, String> set, Set<String> cleared) {
    Map<String, String> settings = Topics.ownSettings(target);
    settings.keySet().removeAll(cleared);
    settings.putAll(set);
    context.topics().configure(target, settings);
  }
}
