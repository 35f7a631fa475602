package dev.kpart.internal.capacity;

import java.time.Instant;

/**
 * A topic's busiest 60 seconds, by the records' timestamps.
 *
 * @param bytesPerSecond of keys and values, in the minute that had most of them
 * @param at the start of the minute with most records
 * @param isShort whether all the records lie within less than a minute
 */
public record Peak(double recordsPerSecond, double bytesPerSecond, Instant at, boolean isShort) {}
