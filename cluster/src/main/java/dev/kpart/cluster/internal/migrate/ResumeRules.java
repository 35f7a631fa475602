package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.groups.Groups;
import dev.kpart.cluster.internal.migrate.state.HashedPart;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** When a saved migration may not go on. */
record ResumeRules(Request request, State saved) {

  void checkTopics(@Nullable String sourceCluster, TopicInfo source, @Nullable TopicInfo target) {
    checkArguments();
    if (!Objects.equals(sourceCluster, saved.setup.sourceCluster())) {
      throw refusal(
          "The migration to %s was begun from another cluster than -b names now."
              .formatted(request.target()));
    }
    if (!source.id().toString().equals(saved.setup.sourceId())) {
      throw refusal(source.name() + " was re-created since the migration began.");
    }
    if (saved.targetId != null
        && (target == null || !target.id().toString().equals(saved.targetId))) {
      throw refusal(request.target() + " was deleted or re-created since the migration began.");
    }
    if (!saved.done() || request.mode() == Request.Mode.CATCH_UP) {
      checkCount(source, saved.source.size());
      if (target != null) {
        checkCount(target, saved.target.size());
      }
    }
  }

  void checkOffsets(RunStart now, Topics topics) {
    if (saved.records() == 0) {
      return;
    }
    for (int p = 0; p < saved.source.size(); p++) {
      long next = saved.source.get(p).next;
      long start = now.ends().starts()[p];
      long end = now.ends().written()[p];
      if (next < start || next > end) {
        throw refusal(
            "%s-%s has dropped records: it now runs from offset %s to %s, and the copy had come to %s."
                .formatted(request.source(), p, start, end, next));
      }
    }
    new TombstoneClock(request, now.source()).checkBeforeCopy(saved, now.ends().written());
    request.groups().forEach(group -> checkGroup(group, now.committed(group)));
    TopicInfo target = requireNonNull(now.target());
    if (Offsets.between(saved.ofTarget(p -> p.start), topics.starts(target)) > 0) {
      throw refusal(target.name() + " has dropped records that were copied to it.");
    }
    checkTargetEnds(target, topics);
  }

  /** Late records are counted from where the copy ended, which a shorter source no longer has. */
  void checkSourceEnds(SourceEnds now) {
    long[] ends = Arrays.copyOf(now.written(), saved.source.size());
    if (Offsets.between(ends, saved.ofSource(p -> p.next)) > 0) {
      throw refusal(
          "%s is shorter than what was copied from it: it was truncated or re-created, and may have records that %s lacks."
              .formatted(request.source(), request.target()));
    }
  }

  /** On a cluster without topic ids, only this shows a target that was created again. */
  void checkTargetEnds(TopicInfo target, Topics topics) {
    long[] ends = Arrays.copyOf(topics.written(target), saved.target.size());
    if (Offsets.between(ends, saved.ofTarget(p -> p.end)) > 0) {
      throw refusal(
          target.name() + " has dropped records that were copied to it, or was re-created.");
    }
  }

  /**
   * Looks at what lies in the target past the last commit, once that is fenced. Refuses committed
   * records, which are someone else's, and returns whether there are aborted ones.
   */
  boolean checkLeftovers(TopicInfo target, Topics topics) {
    long[] from = Offsets.max(saved.ofTarget(p -> p.end), topics.starts(target));
    long[] to = topics.written(target);
    AtomicBoolean any = new AtomicBoolean();
    new RangeReader(topics.connection())
        .uncommitted()
        .readInOrder(target, from, to, record -> any.set(true));
    if (any.get()) {
      new RangeReader(topics.connection())
          .readInOrder(
              target,
              from,
              to,
              record -> {
                throw refusal(
                    ("%s has records from elsewhere, such as offset %s of partition %s; stop their"
                            + " producer, and save any that are needed.")
                        .formatted(target.name(), record.offset(), record.partition()));
              });
    }
    return any.get();
  }

  private void checkArguments() {
    Setup setup = saved.setup;
    Scheme scheme = request.scheme();
    HashedPart part = request.hashedPart();
    String rekeyedBy = setup.rekeying() == null ? null : setup.rekeying().by();
    boolean same =
        request.source().equals(setup.source())
            && request.partitions() == saved.target.size()
            && (scheme == null ? setup.schemeInferred() : scheme.name().equals(setup.scheme()))
            && (part == null || part.equals(setup.hashedPart()))
            && Objects.equals(request.rekey() == null ? null : request.rekey().by(), rekeyedBy)
            && hasItsGroups();
    if (!same) {
      String begun =
          "-t %s -n %s".formatted(setup.source(), saved.target.size())
              + (setup.schemeInferred() && scheme == null ? "" : " --scheme " + setup.scheme())
              + (part == null ? "" : " " + setup.hashedPart().flag())
              + (rekeyedBy == null ? "" : " --rekey " + Words.shellWord(rekeyedBy))
              + saved.groups.keySet().stream()
                  .map(group -> " --group " + Words.shellWord(group))
                  .collect(Collectors.joining());
      throw refusal(
          "The migration to %s was begun with different arguments; resume it with '%s'."
              .formatted(request.target(), begun));
    }
  }

  /** A group may be added until the groups are moved. A catch-up moves none. */
  private boolean hasItsGroups() {
    Set<String> named = Set.copyOf(request.groups());
    boolean keepsAll =
        request.allGroups()
            || request.mode() == Request.Mode.CATCH_UP
            || named.containsAll(saved.groups.keySet());
    return keepsAll && (!saved.done() || saved.groups.keySet().containsAll(named));
  }

  private void checkCount(TopicInfo topic, int partitions) {
    if (topic.partitions() != partitions) {
      throw refusal(
          "%s has grown from %s to %s partitions since the migration began."
              .formatted(topic.name(), partitions, topic.partitions()));
    }
  }

  /** The target of a finished migration is in use, so never advise deleting it. */
  private BadInputException refusal(String cause) {
    if (!saved.done()) {
      return request.startAgain(cause);
    }
    return new BadInputException(
        "%s That migration is finished; for a new one, choose another --to-topic or first delete %s."
            .formatted(cause, request.stateTopic()));
  }

  /** Each copied record was counted as read or unread by the group, and that must still be true. */
  private void checkGroup(String name, long[] committed) {
    State.Group group = saved.groups.get(name);
    if (group == null || group.unread == State.NONE) {
      return;
    }
    long[] before = group.committed;
    for (int p = 0; p < committed.length; p++) {
      State.SourcePartition partition = saved.source.get(p);
      long now = Math.max(committed[p], partition.start);
      if (Math.min(now, partition.next) != Math.min(before[p], partition.next)) {
        throw refusal(
            ("Group %s has moved from offset %s to %s of %s-%s, across records that are already"
                    + " copied; set its offsets back to resume.")
                .formatted(Groups.shown(name), before[p], now, request.source(), p));
      }
    }
  }
}
