package dev.kpart.formats.internal.input;

import dev.kpart.formats.internal.input.read.KeyReading;
import dev.kpart.formats.internal.keys.SchemaKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.TopicSchemas;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways in which a registry's schemas turn a key that a tool decoded back into its bytes. */
final class RegistryReadings {
  /** A dump that names no topic is tried with every key subject, if there are no more than this. */
  private static final int MOST_SUBJECTS = 50;

  private RegistryReadings() {}

  static List<KeyReading> of(SchemaRegistry registry, @Nullable String topic) {
    return subjects(registry, topic).stream()
        .flatMap(subject -> TopicSchemas.ofSubject(registry, subject).newestFirst().stream())
        .map(RegistryReadings::by)
        .toList();
  }

  private static List<String> subjects(SchemaRegistry registry, @Nullable String topic) {
    if (topic != null) {
      return List.of(SchemaRegistry.keySubject(topic));
    }
    try {
      List<String> all =
          registry.subjects().stream().filter(name -> name.endsWith("-key")).toList();
      return all.size() <= MOST_SUBJECTS ? all : List.of();
    } catch (SchemaRegistry.Unavailable e) {
      // The keys then stay text, and the report says that their bytes may be lost.
      return List.of();
    }
  }

  private static KeyReading by(RegisteredSchema schema) {
    SchemaKeys keys = new SchemaKeys(schema.schema(), schema.id().number());
    return new KeyReading(
        schema.schema().format().title + " with schema id " + schema.id(),
        text -> {
          try {
            return keys.encode(text);
          } catch (BadInputException anotherSchemas) {
            return null;
          }
        });
  }
}
