package dev.kpart.cluster.internal.grow;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A growth in place.
 *
 * @param patience how long to wait for the clients to stop
 * @param settle how long the topic must get no record; null to go by its producers' pace
 */
public record GrowthRequest(String topic, int to, Duration patience, @Nullable Duration settle) {}
