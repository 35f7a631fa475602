package dev.kpart.cluster.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The schema ids that the surveyed records carry to another cluster. Thread-safe. */
public final class SchemaIds {
  private static final int MOST_IDS = 1_000;

  /** The registries of the two clusters. */
  public record Registries(RestRegistry source, RestRegistry target) {}

  /** Each with whether some record's cannot be a number of eight bytes that only looks like one. */
  private final Map<SchemaId, Boolean> ids = new ConcurrentHashMap<>();

  private final LongAdder records = new LongAdder();

  void add(RecordView record) {
    boolean inKey = addPrefix(record.keyArray, record.keyOffset, record.keyLength);
    boolean any = addPrefix(record.valueArray, record.valueOffset, record.valueLength) || inKey;
    for (SchemaId.Headers names : SchemaId.Headers.values()) {
      SchemaId id = record.headerSchemaId(names);
      if (id != null) {
        any = true;
        note(id, true);
      }
    }
    if (any) {
      records.increment();
    }
  }

  /**
   * Refuses ids that mean something else in the target's registry, and warns of those that cannot
   * be compared.
   */
  List<Finding> check(@Nullable Registries registries, long surveyed) {
    boolean allCompared = registries != null && ids.size() < MOST_IDS;
    List<String> differing = new ArrayList<>();
    try {
      for (SchemaId id : registries == null ? Set.<SchemaId>of() : new TreeSet<>(ids.keySet())) {
        String meant =
            Boolean.TRUE.equals(ids.get(id))
                ? requireNonNull(registries).source().definition(id)
                : null;
        allCompared &= meant != null;
        if (meant != null && !meant.equals(requireNonNull(registries).target().definition(id))) {
          differing.add(id.toString());
        }
      }
    } catch (SchemaRegistry.Unavailable e) {
      throw new IncompleteException(
          e.getMessage() + " The schema ids cannot be compared without it.", e);
    }
    if (!differing.isEmpty()) {
      throw new BadInputException(
          "The records use schema id %s, which the target's registry lacks or has for another schema, so its consumers would misread them. First import the schemas with their ids, or let the target's clients use the source's registry."
              .formatted(Words.list(differing, 10)));
    }
    // A few binary values start like a schema id by chance.
    return allCompared || records.sum() <= surveyed / 1_000
        ? List.of()
        : List.of(
            MigrateCode.SCHEMA_IDS.warning(
                "%s to carry a schema id in the key, the value or a header. The ids are copied as they are, and another registry may use them for other schemas. A producer that gets another id for a key's schema also moves its keys."
                    .formatted(Words.count(records.sum(), "record", "seems", "seem")),
                registries == null
                    ? "Name both registries, with -r and --to-schema-registry, and kpart compares"
                          + " the ids."
                    : "Some ids could not be looked up in the source's registry, so compare those"
                          + " yourself."));
  }

  private boolean addPrefix(byte[] array, int offset, int length) {
    SchemaId id = WireFormat.prefix(array, offset, length);
    if (id == null || !id.isPlausible()) {
      return false;
    }
    note(id, length != Long.BYTES);
    return true;
  }

  private void note(SchemaId id, boolean sure) {
    if (!Boolean.TRUE.equals(ids.get(id)) && ids.size() < MOST_IDS) {
      ids.merge(id, sure, Boolean::logicalOr);
    }
  }
}
