package dev.kpart.internal.find;

import dev.kpart.Scheme;
import dev.kpart.internal.records.FieldFilter;
import dev.kpart.internal.records.RecordField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of one topic.
 *
 * @param query null to find records by their fields alone
 * @param limit how many of those to list
 * @param expected the scheme by which records are misplaced; null for the topic's own writer
 * @param sequence the field that should rise within a key; null for the timestamps
 */
public record Search(
    @Nullable Query query,
    List<FieldFilter> where,
    int limit,
    @Nullable Scheme expected,
    @Nullable RecordField sequence) {}
