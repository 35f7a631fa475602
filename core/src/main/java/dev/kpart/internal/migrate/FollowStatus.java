package dev.kpart.internal.migrate;

import java.time.Duration;
import java.util.List;

/**
 * Where a follower stands.
 *
 * @param records how many are copied and verified
 * @param remaining the source's offsets that are not yet copied, which may include markers
 * @param heldBy the groups at whose offsets the copy stops
 * @param openTransaction whether an open transaction on the source holds it back too
 * @param pause about how long a final run would take if the clients were stopped now
 */
public record FollowStatus(
    long records, long remaining, List<String> heldBy, boolean openTransaction, Duration pause) {}
