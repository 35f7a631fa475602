package dev.kpart.internal.watch;

import dev.kpart.Scheme;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.table.TableOptions;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What to watch for.
 *
 * @param selected which topics, whether or not they exist
 * @param expected the scheme that should be writing, if one was named
 * @param sequence the field that should rise within each key, if one was named
 * @param quiet how long a cause must be absent, at least, before its finding is cleared
 */
public record WatchRequest(
    Predicate<String> selected,
    @Nullable Scheme expected,
    @Nullable RecordField sequence,
    Baseline baseline,
    Policy policy,
    Duration quiet,
    TableOptions options) {}
