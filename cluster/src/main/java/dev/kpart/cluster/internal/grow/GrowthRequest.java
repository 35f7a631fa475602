package dev.kpart.cluster.internal.grow;

import dev.kpart.Scheme;
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.producers.ProducerSilence;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A growth in place.
 *
 * @param topics one, or several that change in one handover
 * @param toScheme null to leave the producers' scheme as it is
 * @param patience how long to wait for the clients to be ready
 * @param settle how long the topic must get no record; null to go by its producers' pace
 * @param maxHold for how long a handover may hold sends
 * @param gone the ids of silent producers whose processes the user knows to have ended
 * @param context names the cluster in the commands that a refusal advises
 */
public record GrowthRequest(
    List<String> topics,
    int to,
    @Nullable Scheme toScheme,
    Duration patience,
    @Nullable Duration settle,
    Duration maxHold,
    Set<Long> gone,
    GrowthContext context) {

  Duration settleOrUsual() {
    return Objects.requireNonNullElse(settle, ProducerSilence.USUAL_SETTLE);
  }
}
