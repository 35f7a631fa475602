package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Creates the target with its settings held back, and restores them at the end. */
final class TargetTopic {
  private final Context context;
  private final State state;
  private final @Nullable TopicInfo existing;
  private final HeldSettings held;
  private final Map<String, String> overrides;
  private final Map<String, String> refused;
  private final long oldestRecord;
  private final boolean holdsMore;

  /**
   * Works out the overrides that the cluster takes, and notes them in the state. Writes nothing.
   */
  TargetTopic(Context context, RunStart runStart, State state, Totals surveyed) {
    this.context = context;
    this.state = state;
    this.existing = runStart.target();
    this.oldestRecord = surveyed.earliestTime;
    held =
        new HeldSettings(
            state, Topics.settingsInEffect(existing == null ? runStart.model() : existing));
    overrides = held.overrides(surveyed);
    Set<String> untried = new TreeSet<>(overrides.keySet());
    untried.removeAll(state.held.keySet());
    refused =
        ValidateOnly.refusedAmong(
            untried,
            chosen -> {
              Set<String> names = new HashSet<>(chosen);
              names.addAll(state.held.keySet());
              return trial(context, existing, state.setup.replicationFactor(), duringCopy(names));
            });
    refused.forEach(
        (name, reason) -> {
          if (HeldSettings.isEssential(name)) {
            throw new BadInputException(
                "The copy needs %s=%s on %s, but the cluster refuses that: %s."
                    .formatted(name, overrides.get(name), name(), reason));
          }
        });
    untried.removeAll(refused.keySet());
    held.hold(untried);
    holdsMore = !untried.isEmpty();
    if (existing == null) {
      // Where no setting can change, the overrides would stay for good.
      context
          .validateOnly()
          .configure(name(), duringCopy(state.held.keySet()), state.setup.settings())
          .ifPresent(
              reason -> {
                throw cannotRestore(reason, "");
              });
    }
  }

  /** Refuses a target that the cluster would not create, or not give its final settings. */
  static void validate(
      Context context, TopicInfo source, @Nullable TopicInfo target, @Nullable State saved) {
    Request request = context.request();
    if (target != null && MessageFormat.isOld(target.config(MessageFormat.SETTING))) {
      throw new BadInputException(
          "%s has %s=%s, which takes no transactions; raise it to 0.11.0 or later."
              .formatted(
                  target.name(), MessageFormat.SETTING, target.config(MessageFormat.SETTING)));
    }
    if (saved != null && target != null) {
      return;
    }
    Map<String, String> settings =
        saved == null
            ? HeldSettings.finalSettings(source, target, request.partitions())
            : saved.setup.settings();
    trial(context, target, source.replicationFactor(), settings)
        .ifPresent(
            reason -> {
              throw new BadInputException(
                  "The cluster refuses to %s: %s. Name another topic with --to-topic, or create an empty one yourself; its own settings then win over the source's."
                      .formatted(
                          target == null
                              ? "create " + request.target()
                              : "give " + request.target() + " the source's settings",
                          reason));
            });
  }

  /**
   * Returns the overrides that the cluster refuses and that the copy goes without, with the
   * reasons.
   */
  Map<String, String> notHeld() {
    return refused;
  }

  /** The state is saved first, or a crash would leave held settings that pass for the real ones. */
  void prepare(Transactions transactions) {
    Topics topics = context.targetTopics();
    Map<String, String> settings = duringCopy(state.held.keySet());
    if (state.targetId != null
        && !holdsMore
        && Topics.ownSettings(requireNonNull(existing))
            .entrySet()
            .containsAll(settings.entrySet())) {
      return;
    }
    transactions.commit(state);
    TopicInfo target =
        existing != null
            ? existing
            : topics.create(name(), state.target.size(), state.setup.replicationFactor(), settings);
    if (state.targetId == null) {
      Preflight.checkUnused(context, target);
      if (existing == null) {
        requireRestorable(target);
      }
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
    Map<String, String> own = Topics.ownSettings(target);
    own.putAll(settings);
    topics.configure(target, own);
  }

  /** Returns the settings that would be left off, as far as that is known before the copy. */
  Map<String, String> likelyLeftOff() {
    return held.unsafeToRestore(() -> 0L, () -> oldestSegment(() -> oldestRecord));
  }

  /** Restores every held setting that it safely can, and returns the rest with reasons. */
  Map<String, String> restore(TopicInfo verified) {
    Topics topics = context.targetTopics();
    Map<String, String> leftOff = new TreeMap<>();
    if (state.records() > 0) {
      leftOff.putAll(
          held.unsafeToRestore(
              () -> topics.largestPartition(verified),
              () -> oldestSegment(() -> topics.firstTimestamp(verified))));
    }
    Set<String> names = new HashSet<>(state.held.keySet());
    names.removeAll(leftOff.keySet());
    TopicInfo target =
        names.contains(HeldSettings.POLICY) ? withCompactionAlone(verified) : verified;
    refusedToRestore(target, names)
        .forEach((name, reason) -> leftOff.put(name, "the cluster refused (" + reason + ")"));
    names.removeAll(leftOff.keySet());
    topics.configure(target, restored(target, names));
    return leftOff;
  }

  /** Confluent Cloud goes from delete to compact,delete only by way of compact. */
  private TopicInfo withCompactionAlone(TopicInfo target) {
    Map<String, String> compact = Topics.ownSettings(target);
    compact.put(HeldSettings.POLICY, "compact");
    if (refusedToRestore(target, Set.of(HeldSettings.POLICY)).isEmpty()
        || context
            .validateOnly()
            .configure(name(), Topics.ownSettings(target), compact)
            .isPresent()) {
      return target;
    }
    context.targetTopics().configure(target, compact);
    return context.targetCluster().describe(name());
  }

  /** Kafka tries a change only on a topic that exists, so this is as early as it can be known. */
  private void requireRestorable(TopicInfo target) {
    Set<String> names = new HashSet<>(state.held.keySet());
    // Held only where it stays off, or on a broker without a compaction lag, which can change it.
    names.remove(HeldSettings.POLICY);
    refusedToRestore(target, names).values().stream()
        .findFirst()
        .ifPresent(
            reason -> {
              List<String> created = List.of(name(), context.request().stateTopic());
              throw cannotRestore(
                  reason,
                  context.targetTopics().delete(created)
                      ? ""
                      : " First delete "
                          + Words.list(created)
                          + context.request().where()
                          + ", which this principal may not.");
            });
  }

  private BadInputException cannotRestore(String reason, String cleanUp) {
    return new BadInputException(
        "The settings of %s could not be restored after a copy: %s. Create it yourself, empty and with the settings that it should keep, and run this again.%s"
            .formatted(name(), reason, cleanUp));
  }

  private Map<String, String> refusedToRestore(TopicInfo target, Set<String> names) {
    return ValidateOnly.refusedAmong(
        names,
        chosen ->
            context
                .validateOnly()
                .configure(name(), Topics.ownSettings(target), restored(target, chosen)));
  }

  /** Returns the target's own settings with these put back, and the others as they are. */
  private Map<String, String> restored(TopicInfo target, Set<String> names) {
    Map<String, String> settings = new TreeMap<>(state.setup.settings());
    settings.keySet().retainAll(names);
    Topics.ownSettings(target)
        .forEach(
            (name, value) -> {
              if (!names.contains(name)) {
                settings.put(name, value);
              }
            });
    return settings;
  }

  /** Only in large segments does a commit marker make old records count from the copy. */
  private long oldestSegment(LongSupplier firstRecord) {
    boolean segmentsHeld = refused.keySet().stream().noneMatch(name -> name.startsWith("segment."));
    return Math.min(
        state.setup.startedAt(), segmentsHeld ? Long.MAX_VALUE : firstRecord.getAsLong());
  }

  private Map<String, String> duringCopy(Set<String> overridden) {
    Map<String, String> settings = new TreeMap<>(overrides);
    settings.keySet().retainAll(overridden);
    state.setup.settings().forEach(settings::putIfAbsent);
    return settings;
  }

  private static Optional<String> trial(
      Context context, @Nullable TopicInfo existing, int replicas, Map<String, String> settings) {
    Request request = context.request();
    if (existing == null) {
      return context
          .validateOnly()
          .create(request.target(), request.partitions(), replicas, settings);
    }
    Map<String, String> wanted = Topics.ownSettings(existing);
    wanted.putAll(settings);
    return context.validateOnly().configure(request.target(), Topics.ownSettings(existing), wanted);
  }

  private String name() {
    return state.setup.target();
  }
}
