package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Topics;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Creates the target with its settings held back, and restores them at the end. */
public final class TargetTopic {
  private final Context context;
  private final State state;
  private final @Nullable TopicInfo existing;
  private final HeldSettings held;
  private final Map<String, String> overrides;
  private final Map<String, String> refused;
  private final Totals surveyed;
  private final boolean holdsMore;

  /**
   * Works out the overrides that the cluster takes, and notes them in the state. Writes nothing.
   */
  public TargetTopic(Context context, RunStart runStart, State state, Totals surveyed) {
    this.context = context;
    this.state = state;
    this.existing = runStart.target();
    this.surveyed = surveyed;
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
          "%s has %s=%s, which has no producer ids; raise it to 0.11.0 or later."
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
                  Prose.of(
                      "The cluster refuses to %s: %s. Name another topic with %s, or create an"
                          + " empty one yourself; its own settings and replicas then win over the"
                          + " source's.",
                      target == null
                          ? "create " + request.target()
                          : "give " + request.target() + " the source's settings",
                      reason,
                      Flag.TO_TOPIC));
            });
  }

  /**
   * Returns the overrides that the cluster refuses and that the copy goes without, with the
   * reasons.
   */
  public Map<String, String> notHeld() {
    return refused;
  }

  /** Returns whether a key whose order is in doubt stops the final run. */
  public boolean refusesDoubts() {
    return held.compacts() && !context.request().acceptDoubtful();
  }

  /** The state is saved first, or a crash would leave held settings that pass for the real ones. */
  public TopicInfo prepare(Transactions transactions) {
    Topics topics = context.targetTopics();
    Map<String, String> settings = duringCopy(state.held.keySet());
    if (state.targetId != null
        && !holdsMore
        && Topics.ownSettings(requireNonNull(existing))
            .entrySet()
            .containsAll(settings.entrySet())) {
      return existing;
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
      long[] starts = context.targetCluster().offsets().starts(target);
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
    configure(target, own, transactions);
    return target;
  }

  /** Returns the settings that would be left off, as far as that is known before the copy. */
  public Map<String, String> likelyLeftOff() {
    return held.unsafeToRestore(
        () -> 0L,
        before ->
            surveyed.records > 0
                && (hasLargeSegments() ? surveyed.latestTime : surveyed.earliestTime) < before);
  }

  /** Restores every held setting that it safely can, and returns the rest with reasons. */
  public Map<String, String> restore(TopicInfo verified, Transactions transactions) {
    Topics topics = context.targetTopics();
    Map<String, String> leftOff = new TreeMap<>();
    if (state.records() > 0) {
      leftOff.putAll(
          held.unsafeToRestore(
              () -> topics.largestPartition(verified), before -> losesRecords(verified, before)));
    }
    Set<String> names = new HashSet<>(state.held.keySet());
    names.removeAll(leftOff.keySet());
    TopicInfo target =
        names.contains(HeldSettings.POLICY)
            ? withCompactionAlone(verified, transactions)
            : verified;
    refusedToRestore(target, names)
        .forEach((name, reason) -> leftOff.put(name, "the cluster refused (" + reason + ")"));
    names.removeAll(leftOff.keySet());
    configure(target, restored(target, names), transactions);
    return leftOff;
  }

  private void configure(
      TopicInfo target, Map<String, String> settings, Transactions transactions) {
    context.targetTopics().configure(target, settings, transactions, state);
  }

  /** Confluent Cloud goes from delete to compact,delete only by way of compact. */
  private TopicInfo withCompactionAlone(TopicInfo target, Transactions transactions) {
    Map<String, String> compact = Topics.ownSettings(target);
    compact.put(HeldSettings.POLICY, "compact");
    if (refusedToRestore(target, Set.of(HeldSettings.POLICY)).isEmpty()
        || context.validateOnly().configure(target, compact).isPresent()) {
      return target;
    }
    configure(target, compact, transactions);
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
        names, chosen -> context.validateOnly().configure(target, restored(target, chosen)));
  }

  /** Returns the target's own settings with these put back, and the others as they are. */
  private Map<String, String> restored(TopicInfo target, Set<String> names) {
    Map<String, String> settings = Topics.ownSettings(target);
    settings.keySet().removeAll(names);
    settings.putAll(Topics.only(names, state.setup.settings()));
    return settings;
  }

  /**
   * Records that are past their retention may go, as they do in the source. But not a whole
   * partition at once, nor a record that a group has not read.
   */
  private boolean losesRecords(TopicInfo target, long before) {
    long[] firstKept = context.targetCluster().offsets().since(target, before);
    for (int p = 0; p < firstKept.length; p++) {
      State.TargetPartition partition = state.target.get(p);
      long needed = hasLargeSegments() ? partition.end - 1 : partition.start;
      for (State.Group group : state.groups.values()) {
        needed = group.resumeAt[p] == State.NONE ? needed : Math.min(needed, group.resumeAt[p]);
      }
      if (partition.copied.records > 0
          && (firstKept[p] < 0 || Math.min(firstKept[p], partition.end - 1) > needed)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasLargeSegments() {
    return refused.keySet().stream().noneMatch(name -> name.startsWith("segment."));
  }

  private Map<String, String> duringCopy(Set<String> overridden) {
    Map<String, String> settings = Topics.only(overridden, overrides);
    state.setup.settings().forEach(settings::putIfAbsent);
    return settings;
  }

  private static Optional<String> trial(
      Context context, @Nullable TopicInfo existing, int replicas, Map<String, String> settings) {
    Request request = context.request();
    return existing == null
        ? context.validateOnly().create(request.target(), request.partitions(), replicas, settings)
        : context.validateOnly().add(existing, settings);
  }

  private String name() {
    return state.setup.target();
  }
}
