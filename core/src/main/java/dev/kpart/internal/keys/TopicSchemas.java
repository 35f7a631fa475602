package dev.kpart.internal.keys;

import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Utf8;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schemas that one topic's keys are decoded with. Immutable, so that a key always decodes
 * alike.
 *
 * @param newestFirst all of them; a key without a prefix is tried with each
 * @param inHeaders whether records name their key's schema in a header
 * @param defaults by dotted path; a field with its default value is as good as absent
 * @param missing for each id that has no schema here, the registry's reason
 * @param failure why the registry could not be asked, if it could not
 */
public record TopicSchemas(
    List<RegisteredSchema> newestFirst,
    boolean inHeaders,
    Map<String, String> defaults,
    SortedMap<SchemaId, String> missing,
    @Nullable Prose failure)
    implements Serializable {
  public static final TopicSchemas NONE = of(List.of(), false, new TreeMap<>(), null);

  /**
   * Asks the registry for these ids. Where it does not know an id from a header, the versions of
   * the topic's subject stand in. A dump's topic is empty.
   *
   * @throws IncompleteException if a registry that is required cannot be asked
   */
  public static TopicSchemas fetch(
      SchemaRegistry registry,
      String topic,
      Collection<SchemaId> inPrefixes,
      Collection<SchemaId> inHeaders) {
    List<RegisteredSchema> found = new ArrayList<>();
    SortedMap<SchemaId, String> missing = new TreeMap<>();
    try {
      for (SchemaId id :
          Stream.concat(inPrefixes.stream(), inHeaders.stream()).distinct().toList()) {
        try {
          found.add(registry.schema(id, SchemaRegistry.keySubject(topic)).forTopic(topic));
        } catch (SchemaRegistry.NoSchema e) {
          missing.put(id, String.valueOf(e.getMessage()));
        }
      }
      if (!topic.isEmpty() && inHeaders.stream().anyMatch(id -> missing.get(id) != null)) {
        found.addAll(registry.versions(SchemaRegistry.keySubject(topic)));
        if (!found.isEmpty()) {
          missing.keySet().removeIf(id -> !inPrefixes.contains(id));
        }
      }
      return of(found, !inHeaders.isEmpty(), missing, null);
    } catch (SchemaRegistry.Unavailable e) {
      return failed(registry, e, !inHeaders.isEmpty());
    }
  }

  /** Asks for the versions of the topic's subject, and fails as {@link #fetch} does. */
  public static TopicSchemas ofSubject(SchemaRegistry registry, String subject) {
    try {
      return of(registry.versions(subject));
    } catch (SchemaRegistry.Unavailable e) {
      return failed(registry, e, false);
    }
  }

  private static TopicSchemas failed(
      SchemaRegistry registry, SchemaRegistry.Unavailable e, boolean inHeaders) {
    if (registry.isRequired()) {
      throw e;
    }
    return of(List.of(), inHeaders, new TreeMap<>(), e.prose());
  }

  public static TopicSchemas of(List<RegisteredSchema> schemas) {
    return of(schemas, false, new TreeMap<>(), null);
  }

  private static TopicSchemas of(
      List<RegisteredSchema> schemas,
      boolean inHeaders,
      SortedMap<SchemaId, String> missing,
      @Nullable Prose failure) {
    SortedMap<SchemaId, RegisteredSchema> byId = new TreeMap<>(Comparator.reverseOrder());
    schemas.forEach(schema -> byId.putIfAbsent(schema.id(), schema));
    Map<String, String> defaults = new HashMap<>();
    for (RegisteredSchema registered : byId.values()) {
      for (String type : registered.schema().types()) {
        registered
            .schema()
            .fields(type)
            .forEach(
                (path, field) -> {
                  if (field.defaultText() != null) {
                    defaults.putIfAbsent(path, field.defaultText());
                  }
                });
      }
    }
    return new TopicSchemas(List.copyOf(byId.values()), inHeaders, defaults, missing, failure);
  }

  public TopicSchemas and(TopicSchemas other) {
    SortedMap<SchemaId, String> bothMissing = new TreeMap<>(missing);
    bothMissing.putAll(other.missing);
    return of(
        Stream.concat(newestFirst.stream(), other.newestFirst.stream()).toList(),
        inHeaders || other.inHeaders,
        bothMissing,
        failure == null ? other.failure : failure);
  }

  public boolean isEmpty() {
    return newestFirst.isEmpty();
  }

  public @Nullable RegisteredSchema withId(SchemaId id) {
    for (RegisteredSchema schema : newestFirst) {
      if (schema.id().equals(id)) {
        return schema;
      }
    }
    return null;
  }

  /**
   * Returns the schema that reads a key without a prefix. Text is itself, unless headers say not.
   */
  public @Nullable RegisteredSchema ofBare(byte[] array, int offset, int length) {
    if (isEmpty() || length == 0 || (!inHeaders && Utf8.isText(array, offset, length))) {
      return null;
    }
    for (RegisteredSchema schema : newestFirst) {
      if (schema.schema().decodes(array, offset, length, false)) {
        return schema;
      }
    }
    return null;
  }
}
