package dev.kpart.internal.origins;

import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordSource;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How an audit can learn who wrote its records.
 *
 * @param by the field whose values are the origins; null for producers
 * @param counted what the first read counted, if it did
 * @param records null if they cannot be read again, as from a pipe
 * @param transactionalIds gives those of some producer ids, as far as they can be told
 */
public record OriginReading(
    @Nullable RecordField by,
    @Nullable OriginPass counted,
    @Nullable RecordSource records,
    Function<Set<Long>, Map<Long, String>> transactionalIds) {}
