package dev.kpart.cluster.internal.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.order.Doubts;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.StateJson;
import dev.kpart.internal.migrate.Doubt;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * The compacted topic beside the target that holds a migration's state on partition 0, and its
 * doubtful keys on partition 1.
 */
final class StateTopic {
  static final int MOST_STATE_BYTES = 8 << 20;

  private static final int STATE = 0;
  private static final int DOUBTS = 1;
  private static final int PARTITIONS = 2;
  private static final byte[] STATE_KEY = "state".getBytes(UTF_8);

  private final Connection connection;
  private final Topics topics;
  private final String name;

  StateTopic(Context context) {
    this.connection = context.connection();
    this.topics = context.topics();
    this.name = context.request().stateTopic();
  }

  /** Creates it as durable as the source. */
  void create(TopicInfo source) {
    Map<String, String> settings = Topics.ownSettings(source);
    settings.keySet().retainAll(Set.of("min.insync.replicas"));
    settings.put("cleanup.policy", "compact");
    settings.put("message.timestamp.type", "LogAppendTime");
    settings.put("max.message.bytes", String.valueOf(MOST_STATE_BYTES));
    topics.create(name, PARTITIONS, source.replicationFactor(), settings);
  }

  /** Returns a number that changes whenever a run commits. */
  long revision() {
    return connection
        .describeIfExists(name)
        .map(topic -> topics.committed(topic)[STATE])
        .orElse(0L);
  }

  /** Returns the last committed state without waiting, though another run may be going on. */
  @Nullable State peek() {
    return state(topics::committed);
  }

  /**
   * Returns the last state once every transaction so far has ended: for the run that has fenced.
   */
  @Nullable State read() {
    return state(topics::written);
  }

  void readDoubts(boolean fenced, Doubts doubts) {
    read(
        DOUBTS,
        fenced ? topics::written : topics::committed,
        record ->
            doubts.add(
                new Doubt(
                    Key.of(record.key()),
                    Doubt.Reason.valueOf(new String(record.value(), UTF_8)))));
  }

  ProducerRecord<byte[], byte[]> record(State state) {
    return new ProducerRecord<>(name, STATE, STATE_KEY, StateJson.write(state));
  }

  ProducerRecord<byte[], byte[]> record(Doubt doubt) {
    byte[] reason = doubt.reason().name().getBytes(UTF_8);
    return new ProducerRecord<>(name, DOUBTS, doubt.key().bytes(), reason);
  }

  private @Nullable State state(Function<TopicInfo, long[]> ends) {
    AtomicReference<ConsumerRecord<byte[], byte[]>> last = new AtomicReference<>();
    read(STATE, ends, last::set);
    ConsumerRecord<byte[], byte[]> record = last.get();
    if (record == null) {
      return null;
    }
    if (record.value() == null) {
      throw StateJson.unreadable(name, null);
    }
    return StateJson.read(record.value(), name);
  }

  private void read(
      int partition,
      Function<TopicInfo, long[]> ends,
      Consumer<ConsumerRecord<byte[], byte[]>> sink) {
    TopicInfo topic = connection.describeIfExists(name).orElse(null);
    if (topic == null) {
      return;
    }
    if (topic.partitions() < PARTITIONS) {
      throw StateJson.unreadable(name, null);
    }
    long[] from = topics.starts(topic);
    long[] to = from.clone();
    to[partition] = ends.apply(topic)[partition];
    new SerialReader(connection, IsolationLevel.READ_COMMITTED).read(name, from, to, sink);
  }
}
