package dev.kpart.internal.watch;

import dev.kpart.Finding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of a watch.
 *
 * @param time when it happened
 * @param event what happened
 * @param finding what was raised or cleared; null when the watch of a topic begins
 * @param partitions the topic's partition count
 * @param writer in words, the partitioner by which the topic's records are judged; null while it is
 *     not known
 */
public record WatchEvent(
    Instant time,
    String topic,
    @Nullable String owner,
    Kind event,
    @Nullable Finding finding,
    int partitions,
    @Nullable String writer) {
  public enum Kind {
    WATCHING,
    RAISED,
    CLEARED
  }
}
