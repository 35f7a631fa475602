package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetLister;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Offsets;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.copy.TombstoneClock;
import dev.kpart.cluster.internal.migrate.state.HashedPart;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.scan.Fetcher;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.groups.GroupNotes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** When a saved migration may not go on. */
public record ResumeRules(Request request, State saved) {

  void checkTopics(@Nullable String sourceCluster, TopicInfo source, @Nullable TopicInfo target) {
    checkArguments();
    if (!Objects.equals(sourceCluster, saved.setup.sourceCluster())) {
      throw refusal(
          Prose.of(
              "The migration to %s was begun from another cluster than %s names now.",
              request.target(), Flag.BOOTSTRAP_SERVER));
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

  void checkOffsets(RunStart now, OffsetLister offsets) {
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
    if (Offsets.between(saved.ofTarget(p -> p.start), offsets.starts(target)) > 0) {
      throw refusal(target.name() + " has dropped records that were copied to it.");
    }
    checkTargetEnds(target, offsets);
  }

  /** Late records are counted from where the copy ended, which a shorter source no longer has. */
  void checkSourceEnds(SourceEnds now) {
    long[] ends = Arrays.copyOf(now.written(), saved.source.size());
    if (Offsets.between(ends, saved.next()) > 0) {
      throw refusal(
          "%s is shorter than what was copied from it: it was truncated or re-created, and may have records that %s lacks."
              .formatted(request.source(), request.target()));
    }
  }

  /** A source that was truncated may have grown back, but then under a later leader epoch. */
  void checkSourceEpochs(Connection cluster, TopicInfo source) {
    Map<TopicPartition, OffsetAndMetadata> copiedTo = new HashMap<>();
    for (int p = 0; p < saved.source.size(); p++) {
      State.SourcePartition partition = saved.source.get(p);
      if (partition.epoch >= 0) {
        copiedTo.put(
            new TopicPartition(source.name(), p),
            new OffsetAndMetadata(partition.next, Optional.of(partition.epoch), ""));
      }
    }
    if (copiedTo.isEmpty()) {
      return;
    }
    try (Fetcher fetcher = new Fetcher(cluster, source, Map.of(), 0)) {
      KafkaConsumer<?, ?> consumer = fetcher.consumer();
      consumer.assign(copiedTo.keySet());
      // A consumer holds a position to its epoch only once it knows the leader.
      consumer.endOffsets(copiedTo.keySet());
      copiedTo.forEach(consumer::seek);
      copiedTo.keySet().forEach(consumer::position);
    } catch (LogTruncationException e) {
      throw refusal(
          "%s was truncated after it was copied, as by an unclean leader election, and may have records that %s lacks."
              .formatted(
                  Words.list(
                      e.partitions().stream().map(TopicPartition::toString).sorted().toList(), 3),
                  request.target()));
    } catch (KafkaException e) {
      throw cluster.explain("check the leader epochs of " + source.name(), e);
    }
  }

  /** On a cluster without topic ids, only this shows a target that was created again. */
  void checkTargetEnds(TopicInfo target, OffsetLister offsets) {
    long[] ends = Arrays.copyOf(offsets.written(target), saved.target.size());
    if (Offsets.between(ends, saved.ofTarget(p -> p.end)) > 0) {
      throw refusal(
          target.name() + " has dropped records that were copied to it, or was re-created.");
    }
  }

  /**
   * Looks at what lies in the target past the last commit, once that is fenced. Refuses someone
   * else's records, and returns whether an older release has left aborted ones.
   */
  public boolean checkLeftovers(TopicInfo target, OffsetLister offsets) {
    long[] from = Offsets.max(saved.ofTarget(p -> p.end), offsets.starts(target));
    long[] to = offsets.written(target);
    AtomicBoolean any = new AtomicBoolean();
    new RangeReader(offsets.connection())
        .uncommitted()
        .readInOrder(target, from, to, record -> any.set(true));
    if (any.get()) {
      // Only a release that saved no producer id has aborted any of its own.
      RangeReader reader = new RangeReader(offsets.connection());
      (saved.producerId == State.NONE || saved.abortedRecords ? reader : reader.uncommitted())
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
      NextStep.SetFlag begun =
          Flag.TOPIC.to(setup.source()).and(Flag.PARTITIONS.to(saved.target.size()));
      begun =
          setup.schemeInferred() && scheme == null
              ? begun
              : begun.and(Flag.SCHEME.to(setup.scheme()));
      begun = part == null ? begun : begun.and(setup.hashedPart().flag());
      begun = rekeyedBy == null ? begun : begun.and(Flag.REKEY.to(rekeyedBy));
      throw refusal(
          Prose.of(
              "The migration to %s was begun with different arguments; resume it with '%s'.",
              request.target(),
              saved.groups.keySet().stream()
                  .map(Flag.GROUP::to)
                  .reduce(begun, NextStep.SetFlag::and)));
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
  private BadInputException refusal(CharSequence cause) {
    if (!saved.done()) {
      return request.startAgain(cause);
    }
    return new BadInputException(
        Prose.of(
            "%s That migration is finished; for a new one, choose another %s or first delete %s.",
            cause, Flag.TO_TOPIC, request.stateTopic()));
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
                .formatted(GroupNotes.shown(name), before[p], now, request.source(), p));
      }
    }
  }
}
