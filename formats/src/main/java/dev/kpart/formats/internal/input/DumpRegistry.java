package dev.kpart.formats.internal.input;

import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import java.util.List;

/** Looks a dump's schema ids up under the topic that its records name, which no analysis knows. */
record DumpRegistry(SchemaRegistry registry, String topic) implements SchemaRegistry {
  static KeyCodecs in(KeyCodecs codecs, String topic) {
    SchemaRegistry registry = codecs.registry();
    return registry == null
        ? codecs
        : new KeyCodecs(codecs.json(), new DumpRegistry(registry, topic), codecs.given());
  }

  @Override
  public RegisteredSchema schema(SchemaId id, String subject) {
    return registry.schema(id, subject.isEmpty() ? SchemaRegistry.keySubject(topic) : subject);
  }

  @Override
  public List<RegisteredSchema> versions(String subject) {
    return registry.versions(subject);
  }

  @Override
  public List<String> subjects() {
    return registry.subjects();
  }

  @Override
  public boolean isRequired() {
    return registry.isRequired();
  }

  @Override
  public SchemaRegistry optional() {
    return new DumpRegistry(registry.optional(), topic);
  }
}
