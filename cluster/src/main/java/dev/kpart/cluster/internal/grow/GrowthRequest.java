package dev.kpart.cluster.internal.grow;

import java.time.Duration;

/**
 * A growth in place.
 *
 * @param patience how long to wait for the clients to stop
 * @param settle how long the topic must get no record
 * @param followsPace whether a topic that is seldom written must be quiet for longer than that
 */
public record GrowthRequest(
    String topic, int to, Duration patience, Duration settle, boolean followsPace) {}
