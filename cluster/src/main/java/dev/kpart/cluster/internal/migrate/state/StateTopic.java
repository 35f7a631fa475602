package dev.kpart.cluster.internal.migrate.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetLister;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Context;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Topics;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.plan.MessageFormat;
import dev.kpart.cluster.internal.migrate.plan.ValidateOnly;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.RecordListener;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.migrate.Doubt;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The compacted topic beside the target that holds a migration's state and any request to a
 * follower on partition 0, and its doubtful keys on partition 1.
 */
public final class StateTopic {
  public static final int MOST_STATE_BYTES = 8 << 20;

  private static final int STATE = 0;
  private static final int DOUBTS = 1;
  private static final int PARTITIONS = 2;
  private static final byte[] STATE_KEY = "state".getBytes(UTF_8);

  private static final byte[] TAKE_OVER_KEY = "take-over".getBytes(UTF_8);

  private static final int FIRST_TAIL = 8;

  private final Connection connection;

  private final OffsetLister offsets;
  private final ValidateOnly validateOnly;
  private final String name;

  public StateTopic(Context context) {
    this(context.targetCluster(), context.request().stateTopic(), context.validateOnly());
  }

  /** For a reader outside a migration. */
  public StateTopic(Connection connection, String name) {
    this(connection, name, new ValidateOnly(connection, false));
  }

  private StateTopic(Connection connection, String name, ValidateOnly validateOnly) {
    this.connection = connection;

    this.offsets = connection.offsets();
    this.validateOnly = validateOnly;
    this.name = name;
  }

  /**
   * Returns the name that it has, or else the usual one unless the cluster takes only the other.
   */
  public static String chooseName(
      Connection connection, Request request, Supplier<TopicInfo> model) {
    String usual = TopicInfo.STATE_PREFIX + request.target();
    String plain = TopicInfo.PLAIN_STATE_PREFIX + request.target();
    Set<String> existing = connection.topicNames();
    if (existing.contains(usual)) {
      return usual;
    }
    if (existing.contains(plain)) {
      return plain;
    }
    TopicInfo source = model.get();
    Predicate<String> isRefused =
        name ->
            new StateTopic(connection, name)
                .trial(source, withNeeded(source, Map.of()))
                .isPresent();
    return isRefused.test(usual) && !isRefused.test(plain) ? plain : usual;
  }

  /** Refuses a migration whose state the cluster would not keep. */
  public void validate(TopicInfo source) {
    if (connection.describeIfExists(name).isEmpty()) {
      trial(source, settings(source))
          .ifPresent(
              reason -> {
                throw new BadInputException(
                    "The cluster refuses to create %s, in which the migration keeps its progress: %s."
                        .formatted(name, reason));
              });
    }
  }

  public void create(TopicInfo source) {
    if (connection.describeIfExists(name).isEmpty()) {
      new Topics(connection).create(name, PARTITIONS, source.replicationFactor(), settings(source));
    }
  }

  /** Returns a number that changes whenever a run commits. */
  public long revision() {
    return connection
        .describeIfExists(name)
        .map(topic -> offsets.committed(topic)[STATE])
        .orElse(0L);
  }

  /** Returns null while the broker that is asked has not heard of it. */
  @Nullable Uuid id() {
    return connection.describeIfExists(name).map(TopicInfo::id).orElse(null);
  }

  /**
   * Returns whether the state at this offset has at most its marker after it, in the topic with
   * this id. Whoever starts again deletes the topic, and then counts from 0.
   */
  boolean endsWith(long offset, Uuid id) {
    TopicInfo topic = connection.describe(name);
    long after = offsets.written(topic)[STATE] - offset - 1;
    return topic.id().equals(id) && (after == 0 || after == 1);
  }

  /** Returns the last committed state without waiting, though another run may be going on. */
  public @Nullable State peek() {
    return state(offsets::committed);
  }

  /**
   * Returns the last state once every transaction so far has ended: for the run that has fenced.
   */
  public @Nullable State read() {
    return state(offsets::written);
  }

  public void readDoubts(boolean fenced, Doubts doubts) {
    TopicInfo topic = describe();
    if (topic != null) {
      long[] ends = fenced ? offsets.written(topic) : offsets.committed(topic);
      read(
          topic,
          DOUBTS,
          offsets.starts(topic)[DOUBTS],
          ends[DOUBTS],
          record ->
              doubts.add(
                  new Doubt(
                      Key.of(Utils.toArray(record.key())),
                      Doubt.Reason.valueOf(Utils.utf8(record.value())))));
    }
  }

  public ProducerRecord<byte[], byte[]> takeOverRequest() {
    return new ProducerRecord<>(name, STATE, TAKE_OVER_KEY, new byte[0]);
  }

  public static boolean isTakeOverRequest(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    return ByteBuffer.wrap(TAKE_OVER_KEY).equals(record.key());
  }

  /** Returns a consumer of all that is written to the state's partition from now on. */
  public KafkaConsumer<ByteBuffer, ByteBuffer> listen() {
    TopicInfo topic = connection.describe(name);
    long end = offsets.written(topic)[STATE];
    TopicPartition partition = new TopicPartition(name, STATE);
    KafkaConsumer<ByteBuffer, ByteBuffer> consumer =
        connection.consumer(
            topic,
            new ByteBufferDeserializer(),
            new ByteBufferDeserializer(),
            Map.of("isolation.level", "read_uncommitted", "fetch.max.wait.ms", 500));
    consumer.assign(List.of(partition));
    consumer.seek(partition, end);
    return consumer;
  }

  ProducerRecord<byte[], byte[]> record(State state) {
    return new ProducerRecord<>(name, STATE, STATE_KEY, StateJson.write(state));
  }

  ProducerRecord<byte[], byte[]> record(Doubt doubt) {
    byte[] reason = doubt.reason().name().getBytes(UTF_8);
    return new ProducerRecord<>(name, DOUBTS, doubt.key().bytes(), reason);
  }

  /** As durable as the source and with room for a large state, as far as the cluster allows. */
  private Map<String, String> settings(TopicInfo source) {
    Map<String, String> wanted =
        Topics.only(Set.of("min.insync.replicas"), Topics.ownSettings(source));
    wanted.put("message.timestamp.type", "LogAppendTime");
    wanted.put("max.message.bytes", String.valueOf(MOST_STATE_BYTES));
    ValidateOnly.refusedAmong(
            wanted.keySet(), names -> trial(source, withNeeded(source, Topics.only(names, wanted))))
        .keySet()
        .forEach(wanted::remove);
    return withNeeded(source, wanted);
  }

  private static Map<String, String> withNeeded(TopicInfo source, Map<String, String> wanted) {
    Map<String, String> settings = new TreeMap<>(wanted);
    settings.putAll(MessageFormat.forTransactions(source));
    settings.put("cleanup.policy", "compact");
    return settings;
  }

  private Optional<String> trial(TopicInfo source, Map<String, String> settings) {
    return validateOnly.create(name, PARTITIONS, source.replicationFactor(), settings);
  }

  /** Reads back from the end, since a follower saves states faster than compaction removes them. */
  private @Nullable State state(Function<TopicInfo, long[]> ends) {
    TopicInfo topic = describe();
    if (topic == null) {
      return null;
    }
    AtomicReference<ConsumerRecord<ByteBuffer, ByteBuffer>> last = new AtomicReference<>();
    long start = offsets.starts(topic)[STATE];
    long to = ends.apply(topic)[STATE];
    for (long tail = FIRST_TAIL; last.get() == null && to > start; to -= tail, tail *= 4) {
      read(
          topic,
          STATE,
          Math.max(start, to - tail),
          to,
          record -> {
            if (!isTakeOverRequest(record)) {
              last.set(record);
            }
          });
    }
    ConsumerRecord<ByteBuffer, ByteBuffer> record = last.get();
    if (record == null) {
      return null;
    }
    if (record.value() == null) {
      throw StateJson.unreadable(name, null);
    }
    return StateJson.read(Utils.toArray(record.value()), name);
  }

  private @Nullable TopicInfo describe() {
    TopicInfo topic = connection.describeIfExists(name).orElse(null);
    if (topic != null && topic.partitions() < PARTITIONS) {
      throw StateJson.unreadable(name, null);
    }
    return topic;
  }

  private void read(TopicInfo topic, int partition, long from, long to, RecordListener sink) {
    OffsetRange range = new OffsetRange(new TopicPartition(name, partition), from, to);
    new RangeReader(connection).read(topic, List.of(range), () -> sink);
  }
}
