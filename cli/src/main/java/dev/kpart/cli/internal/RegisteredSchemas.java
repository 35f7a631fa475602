package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.RegistryUnavailable;
import dev.kpart.internal.find.FindCode;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.locate.KeyVersion;
import dev.kpart.internal.report.ReadCode;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses the registered schemas by which a typed key is encoded. */
final class RegisteredSchemas {
  private RegisteredSchemas() {}

  /**
   * Returns the schema with the id, or else the versions of the subject or the topic; never none.
   */
  static List<RegisteredSchema> named(
      SchemaRegistry registry,
      @Nullable Integer id,
      @Nullable String subject,
      @Nullable String topic) {
    try {
      String name = subject != null || topic == null ? subject : SchemaRegistry.keySubject(topic);
      if (id != null) {
        return List.of(registry.schema(SchemaId.of(id), name == null ? "" : name));
      }
      if (name == null) {
        throw new BadInputException(
            "Name the key's schema in the registry with --key-subject or --schema-id.");
      }
      List<RegisteredSchema> versions = registry.versions(name);
      if (versions.isEmpty()) {
        throw new BadInputException(noSubject(registry, name, topic));
      }
      return versions;
    } catch (SchemaRegistry.NoSchema e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
  }

  /**
   * For a key of no stated type: the versions of the topic's subject, or none if the key is to be
   * taken as text. A registry that was not asked for never costs the run.
   */
  static List<RegisteredSchema> ofTopic(
      SchemaRegistry registry, String topic, List<String> keys, Consumer<Finding> notes) {
    String subject = SchemaRegistry.keySubject(topic);
    try {
      List<RegisteredSchema> versions = registry.versions(subject);
      if (versions.isEmpty() && registry.isRequired()) {
        if (keys.stream().anyMatch(key -> key.stripLeading().startsWith("{"))) {
          throw new BadInputException(noSubject(registry, subject, topic));
        }
        notes.accept(
            ReadCode.SCHEMA_NOT_FOUND.warning(
                "The registry has no subject " + Key.of(subject) + ", so keys are taken as text.",
                null));
      }
      if (!versions.isEmpty()) {
        keys.forEach(key -> KeyVersion.of(key, versions, JacksonKeys.INSTANCE));
      }
      return versions;
    } catch (SchemaRegistry.Unavailable e) {
      if (registry.isRequired()) {
        throw new IncompleteException(String.valueOf(e.getMessage()), e);
      }
      notes.accept(new RegistryUnavailable(e.prose()).finding());
    } catch (BadInputException e) {
      if (registry.isRequired()) {
        throw e;
      }
      notes.accept(
          FindCode.KEY_TYPE.warning(
              e.getMessage()
                  + " Keys are taken as text, though subject "
                  + Key.of(subject)
                  + " gives them a schema.",
              null));
    }
    return List.of();
  }

  /** Another naming strategy puts the record's full name after the topic's. */
  private static String noSubject(SchemaRegistry registry, String subject, @Nullable String topic) {
    List<Key> alike =
        topic == null
            ? List.of()
            : registry.subjects().stream()
                .filter(
                    name ->
                        name.endsWith(":" + subject)
                            || (name.startsWith(topic + "-") && !name.matches(".*-(key|value)")))
                .map(Key::of)
                .toList();
    return "The registry has no subject %s%s; name the key's with --key-subject, or add --key-type string if it has no schema."
        .formatted(Key.of(subject), alike.isEmpty() ? "" : ", but has " + Words.list(alike, 5));
  }
}
