package dev.kpart.producer;

import dev.kpart.internal.handover.HandoverLog.InForce;
import dev.kpart.internal.hash.Recipe;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** Places one topic's records. What a handover has put in force goes before the settings. */
final class TopicPlacer {
  private final String topic;
  private final Settings settings;
  private final StickyPartition sticky;
  private volatile @Nullable InForce inForce;
  private volatile @Nullable Rule rule;

  TopicPlacer(String topic, Settings settings) {
    this.topic = topic;
    this.settings = settings;
    sticky = new StickyPartition(topic);
  }

  @SuppressWarnings("ReferenceEquality") // The producer makes a new Cluster for each change.
  int partition(byte @Nullable [] key, byte @Nullable [] value, Cluster cluster) {
    Rule now = rule;
    InForce commanded = inForce;
    if (now == null || now.cluster != cluster || now.commanded != commanded) {
      now = new Rule(cluster, commanded);
      rule = now;
    }
    return key == null || (key.length == 0 && now.scheme.scattersEmptyKey() && now.hashedOver > 1)
        ? sticky.next(value == null ? 0 : value.length, settings.batchSize(), cluster, now.inUse)
        : now.scheme.reduction().apply(now.scheme.hash().of(key, 0, key.length), now.hashedOver);
  }

  void follow(InForce commanded) {
    inForce = commanded;
  }

  /** What the settings, the metadata and the commands add up to. */
  private final class Rule {
    final Cluster cluster;
    final @Nullable InForce commanded;
    final Recipe scheme;
    final int hashedOver;
    final int inUse;

    Rule(Cluster cluster, @Nullable InForce commanded) {
      this.cluster = cluster;
      this.commanded = commanded;
      int existing = cluster.partitionsForTopic(topic).size();
      if (existing == 0) {
        throw new KafkaException("The producer knows no partitions of topic " + topic + ".");
      }
      Recipe own = settings.scheme(topic);
      if (commanded == null || isCreatedAnew(commanded)) {
        scheme = own;
        inUse = existing;
        hashedOver = settings.partitions(topic, existing);
      } else {
        scheme = commanded.scheme == null ? own : Recipe.find(commanded.scheme).orElse(own);
        inUse = commanded.count;
        // The count may be above the metadata's, which Kafka's producer then refreshes.
        hashedOver =
            commanded.by != null ? inUse : Math.min(inUse, settings.partitions(topic, existing));
      }
    }

    private boolean isCreatedAnew(InForce since) {
      Uuid id = cluster.topicId(topic);
      return !id.equals(Uuid.ZERO_UUID) && !id.toString().equals(since.topicId);
    }
  }
}
