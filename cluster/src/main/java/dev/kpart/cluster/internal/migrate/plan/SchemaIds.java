package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Request.Registries;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.WireFormat;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.records.RecordView;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The schema ids that the surveyed records carry to another cluster. Thread-safe. */
public final class SchemaIds {
  private static final int MOST_IDS = 1_000;

  /**
   * A registry finds the context of an id by the subject, of which keys and values have one each.
   */
  private record Use(SchemaId id, boolean inKey) {
    String subject(String topic) {
      return inKey ? SchemaRegistry.keySubject(topic) : SchemaRegistry.valueSubject(topic);
    }
  }

  /** Each with whether some record's cannot be a number of eight bytes that only looks like one. */
  private final Map<Use, Boolean> ids = new ConcurrentHashMap<>();

  private final LongAdder records = new LongAdder();

  void add(RecordView record) {
    boolean inKey = addPrefix(record.keyArray, record.keyOffset, record.keyLength, true);
    boolean any =
        addPrefix(record.valueArray, record.valueOffset, record.valueLength, false) || inKey;
    for (SchemaId.Headers names : SchemaId.Headers.values()) {
      SchemaId id = record.headerSchemaId(names);
      if (id != null) {
        any = true;
        note(new Use(id, names == SchemaId.Headers.KEY), true);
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
  List<Finding> check(Request request, long surveyed) {
    Registries registries = request.registries();
    boolean allCompared = registries != null && ids.size() < MOST_IDS;
    Set<SchemaId> differing = new TreeSet<>();
    try {
      for (Use use : registries == null ? Set.<Use>of() : ids.keySet()) {
        Registries both = requireNonNull(registries);
        String meant =
            Boolean.TRUE.equals(ids.get(use))
                ? both.source().definition(use.id(), use.subject(request.source()))
                : null;
        allCompared &= meant != null;
        if (meant != null
            && !meant.equals(both.target().definition(use.id(), use.subject(request.target())))) {
          differing.add(use.id());
        }
      }
    } catch (SchemaRegistry.Unavailable e) {
      throw new IncompleteException(
          e.getMessage() + " The schema ids cannot be compared without it.", e);
    }
    if (!differing.isEmpty()) {
      throw new BadInputException(
          "The records use schema id %s, which the target's registry lacks or has for another schema, so its consumers would misread them. First import the schemas with their ids, or let the target's clients use the source's registry."
              .formatted(Words.list(differing.stream().map(SchemaId::toString).toList(), 10)));
    }
    // A few binary values start like a schema id by chance.
    return allCompared || records.sum() <= surveyed / 1_000
        ? List.of()
        : List.of(
            MigrateCode.SCHEMA_IDS.warning(
                "%s to carry a schema id in the key, the value or a header. The ids are copied as they are, and another registry may use them for other schemas. A producer that gets another id for a key's schema also moves its keys."
                    .formatted(Words.count(records.sum(), "record", "seems", "seem")),
                registries == null
                    ? Prose.of(
                        "Name both registries, with %s, and kpart compares the ids.",
                        Flag.SCHEMA_REGISTRY.and(Flag.TO_SCHEMA_REGISTRY))
                    : "Some ids could not be looked up in the source's registry, so compare those"
                        + " yourself."));
  }

  private boolean addPrefix(byte[] array, int offset, int length, boolean inKey) {
    SchemaId id = WireFormat.prefix(array, offset, length);
    if (id == null || !id.isPlausible()) {
      return false;
    }
    note(new Use(id, inKey), length != Long.BYTES);
    return true;
  }

  private void note(Use id, boolean sure) {
    if (!Boolean.TRUE.equals(ids.get(id)) && ids.size() < MOST_IDS) {
      ids.merge(id, sure, Boolean::logicalOr);
    }
  }
}
