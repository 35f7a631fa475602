package dev.kpart.internal.origins;

import dev.kpart.Scheme;
import dev.kpart.internal.records.ClientHint;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The records of one origin, or of several that are alike.
 *
 * @param id null for several
 * @param transactionalId for several, with a star where theirs differ
 * @param scheme what placed its misplaced records, or else all of them; null if it cannot be told
 * @param allFit whether the scheme explains every one of its records
 * @param fixed whether it has gone over to placing keys rightly
 */
public record Origin(
    @Nullable OriginId id,
    long members,
    @Nullable String transactionalId,
    ClientHint clientHint,
    @Nullable Scheme scheme,
    boolean allFit,
    boolean fixed,
    long records,
    long misplacedRecords,
    @Nullable Instant lastMisplaced,
    @Nullable Instant from,
    @Nullable Instant to) {}
