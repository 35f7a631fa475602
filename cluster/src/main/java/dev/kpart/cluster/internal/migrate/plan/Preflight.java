package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.OffsetLister;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Topics;
import dev.kpart.cluster.internal.migrate.cutover.NamedGroups;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateTopic;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupCommits;
import dev.kpart.internal.groups.GroupNotes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks at the topics and groups, and refuses all that can be refused unread. Writes nothing. */
public final class Preflight {

  private Preflight() {}

  public static RunStart inspect(Context context, @Nullable State saved) {
    Request request = context.request();

    TopicInfo source = context.sourceCluster().describe(request.source());
    TopicInfo target = context.targetCluster().describeIfExists(request.target()).orElse(null);
    checkSource(request, source);
    TopicInfo model = TargetModel.of(source, target, context.targetCluster(), request);
    if (saved != null) {
      new ResumeRules(request, saved).checkTopics(context.sourceClusterId(), source, target);
    }
    if (target != null && (saved == null || saved.targetId == null)) {
      checkUnused(context, target);
    }
    if (saved != null && saved.done()) {
      ResumeRules rules = new ResumeRules(request, saved);
      SourceEnds ends = SourceEnds.of(context.sourceCluster(), source);
      rules.checkSourceEnds(ends);
      rules.checkSourceEpochs(context.sourceCluster(), source);
      rules.checkTargetEnds(requireNonNull(target), context.targetCluster().offsets());
      return new RunStart(context, source, model, target, saved, Map.of(), ends);
    }
    if (saved == null || saved.targetId == null) {
      TargetTopic.validate(context, model, target, saved);
      new StateTopic(context).validate(model);
    }
    NamedGroups groups = context.groups();
    context.groupsOnEachCluster().forEach(NamedGroups::requireMovable);
    // Before the ends, so that no group seems to be past them.
    Map<String, GroupCommits> commits = groups.commits(source);
    SourceEnds ends = SourceEnds.of(context.sourceCluster(), source);
    commits.forEach((group, committed) -> checkGroup(source, group, committed.byNumber(), ends));
    if (request.isFinalRun()) {
      context.groupsOnEachCluster().forEach(NamedGroups::requireStopped);
    }
    RunStart runStart =
        new RunStart(
            context,
            source,
            model,
            target,
            saved,
            commits,
            request.isFinalRun() ? withoutOpenTransaction(context, source, ends) : ends);
    if (saved != null) {
      new ResumeRules(request, saved).checkOffsets(runStart, context.targetCluster().offsets());
      new ResumeRules(request, saved).checkSourceEpochs(context.sourceCluster(), source);
    }
    return runStart;
  }

  private static void checkSource(Request request, TopicInfo source) {
    if (source.internal()) {
      throw new BadInputException(
          source.name() + " is an internal topic; migrate only your applications' topics.");
    }
    // Fails early for a principal that may not read the settings.
    Topics.ownSettings(source);
    // Generous: the JSON of one partition, and one offset for each group.
    long stateBytes =
        (long) (source.partitions() + request.partitions()) * (200 + 14 * request.groups().size());
    if (stateBytes > StateTopic.MOST_STATE_BYTES) {
      throw new BadInputException(
          ("The progress of %s and %s would not fit in a record of %s; use fewer partitions or"
                  + " groups.")
              .formatted(
                  Words.count(source.partitions() + request.partitions(), "partition"),
                  Words.count(request.groups().size(), "group"),
                  Words.bytes(StateTopic.MOST_STATE_BYTES)));
    }
  }

  static void checkUnused(Context context, TopicInfo target) {
    String named =
        target.name()
            + (context.request().otherCluster()
                ? " at " + context.targetCluster().bootstrapServers()
                : "");
    OffsetLister offsets = context.targetCluster().offsets();
    if (Offsets.between(offsets.starts(target), offsets.written(target)) > 0) {
      throw new BadInputException(
          Prose.of(
              "%s already has records from elsewhere; name a new or empty topic with %s.",
              named, Flag.TO_TOPIC));
    }
    if (target.partitions() != context.request().partitions()) {
      throw new BadInputException(
          Prose.of(
              "%s exists with %s, not %s; delete it, or name another topic with %s.",
              target.name(),
              Words.count(target.partitions(), "partition"),
              context.request().partitions(),
              Flag.TO_TOPIC));
    }
  }

  private static void checkGroup(
      TopicInfo source, String group, Map<Integer, Long> offsets, SourceEnds ends) {
    if (offsets.isEmpty()) {
      throw new BadInputException(
          "Group %s has no committed offsets on %s; check its name, or leave it out."
              .formatted(GroupNotes.shown(group), source.name()));
    }
    for (int p = 0; p < source.partitions(); p++) {
      if (offsets.getOrDefault(p, 0L) > ends.written()[p]) {
        throw new BadInputException(
            ("Group %s is at offset %s of %s-%s, which ends at %s, so what it has read cannot be"
                    + " told; reset its offsets first.")
                .formatted(
                    GroupNotes.shown(group), offsets.get(p), source.name(), p, ends.written()[p]));
      }
    }
  }

  private static SourceEnds withoutOpenTransaction(
      Context context, TopicInfo source, SourceEnds ends) {
    if (!ends.hasOpenTransaction()) {
      return ends;
    }
    // The markers of a transaction that was just committed take a moment to land.
    context.sourceCluster().ends(source);
    SourceEnds later = SourceEnds.of(context.sourceCluster(), source);
    if (later.hasOpenTransaction()) {
      throw new BadInputException(
          ("%s is still being written: it has an open transaction. Stop its producers, let the"
                  + " transaction end or time out, and run this again.")
              .formatted(source.name()));
    }
    return later;
  }
}
