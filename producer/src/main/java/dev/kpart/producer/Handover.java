package dev.kpart.producer;

import static org.apache.kafka.clients.producer.ProducerConfig.CLIENT_ID_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.INTERCEPTOR_CLASSES_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.PARTITIONER_CLASS_CONFIG;

import dev.kpart.internal.handover.HandoverProtocol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Lets {@code kpart grow} change a topic's partition count or hash while this producer runs. Until
 * then it places keys as {@link SchemePartitioner} does, with the same settings. Thread-safe.
 *
 * <pre>
 * partitioner.class=dev.kpart.producer.Handover
 * interceptor.classes=dev.kpart.producer.Handover
 * </pre>
 *
 * <p>During a handover {@code send} blocks, for half of {@code max.block.ms} at most.
 */
public final class Handover implements Partitioner, ProducerInterceptor<Object, Object> {
  /** A producer's constructor makes two instances. The first waits here, by client id. */
  private static final ThreadLocal<Map<String, SendGates>> UNPAIRED =
      ThreadLocal.withInitial(HashMap::new);

  private @Nullable SendGates gates;
  private @Nullable ControlFollower follower;

  /** Called by the producer, which then calls {@link #configure}. */
  public Handover() {}

  /**
   * Reads the producer's settings.
   *
   * @throws ConfigException if only one of the two settings names this class, or a {@code kpart.}
   *     setting is bad
   */
  @Override
  public void configure(Map<String, ?> configs) {
    for (String setting : List.of(PARTITIONER_CLASS_CONFIG, INTERCEPTOR_CLASSES_CONFIG)) {
      if (!String.valueOf(configs.get(setting)).contains(Handover.class.getName())) {
        throw new ConfigException(
            setting + " must name " + Handover.class.getName() + " too; it needs both settings.");
      }
    }

    String client = String.valueOf(configs.get(CLIENT_ID_CONFIG));
    SendGates first = UNPAIRED.get().remove(client);
    if (first == null) {
      gates = new SendGates(new ProducerTraits(configs), new Settings(configs));
      UNPAIRED.get().put(client, gates);
    } else {
      gates = first;
      follower = new ControlFollower(first, configs);
      follower.start();
    }
  }

  /** Waits while the topic is held, and returns the record or a copy with the plug-in's header. */
  @Override
  public ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
    byte[] stamp = gates().of(record.topic()).enter();
    if (stamp == null) {
      return record;
    }
    // The application may send its record again, and its headers may be read-only by then.
    var copy =
        new ProducerRecord<>(
            record.topic(),
            record.partition(),
            record.timestamp(),
            record.key(),
            record.value(),
            record.headers());
    copy.headers().remove(HandoverProtocol.HEADER).add(HandoverProtocol.HEADER, stamp);
    return copy;
  }

  /** Returns the record's partition, by the count and scheme in force. */
  @Override
  public int partition(
      String topic,
      @Nullable Object key,
      byte @Nullable [] keyBytes,
      @Nullable Object value,
      byte @Nullable [] valueBytes,
      Cluster cluster) {
    return gates().of(topic).placer.partition(keyBytes, valueBytes, cluster);
  }

  @Override
  public void onAcknowledgement(@Nullable RecordMetadata metadata, @Nullable Exception failure) {
    if (metadata != null && failure == null) {
      gates().of(metadata.topic()).stored();
    } else if (metadata != null && failure != null) {
      gates().of(metadata.topic()).failed(failure);
    }
  }

  @Override
  public void close() {
    UNPAIRED.get().values().remove(gates);
    if (follower != null) {
      follower.close();
    }
  }

  private SendGates gates() {
    return Objects.requireNonNull(gates, "configure was not called");
  }
}
