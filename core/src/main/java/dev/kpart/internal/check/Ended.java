package dev.kpart.internal.check;

import java.time.Instant;

/**
 * When the cause of a problem stopped.
 *
 * @param last the time of the last record that was seen to add to the problem
 * @param by how far the topic had been written when that was seen. A record of the cause that is
 *     later than this is a new start, while an earlier one may only have been outside the part that
 *     was read.
 */
public record Ended(Instant last, Instant by) {}
