package dev.kpart.cluster.internal.producers;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.producers.ProducerSilence;
import dev.kpart.internal.producers.ProducerStatus;
import dev.kpart.internal.producers.ProducerStatus.Kind;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one check that a topic's producers have stopped. Its quiet time counts from the first look.
 */
public final class ProducerWatch {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private final Connection connection;
  private final TopicInfo topic;

  private final ProducerSilence silence;

  /** Takes the settling time that the user gave, or null to go by the producers' pace. */
  public ProducerWatch(Connection connection, TopicInfo topic, @Nullable Duration settle) {
    this.connection = connection;
    this.topic = topic;

    this.silence = new ProducerSilence(topic.name(), settle);
  }

  /** Takes the ends that the caller has listed, and a time at which they held. */
  public synchronized ProducerStatus look(long[] written, long millis) {
    return silence.look(
        written,
        millis,
        () -> new RecentWrites(connection, topic).read(written, millis, any -> true));
  }

  /**
   * Waits until the producers count as stopped. It gives up as soon as a record arrives, or once it
   * is clear that the wait would be over a minute.
   */
  public ProducerStatus await(Progress progress) {
    boolean told = false;
    while (true) {
      ProducerStatus status = look(connection.offsets().written(topic), System.currentTimeMillis());
      if (status.stopped()
          || status.kind() == Kind.WRITING
          || (status.kind() == Kind.TOO_SOON && status.remaining().compareTo(LONGEST_WAIT) > 0)) {
        return status;
      }
      if (status.kind() == Kind.TOO_SOON && !told) {
        told = true;
        progress.start("waiting: " + status.reason(), -1, "");
      }
      Pause.of(Collections.min(List.of(BETWEEN_LOOKS, status.remaining())));
    }
  }
}
