package dev.kpart.internal.keys;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The schema in a user's file. It stands in for every id that no registry can be asked for. */
public final class GivenSchema {
  private final KeySchema schema;
  private final boolean encodes;
  private volatile boolean hasStoodIn;

  /** {@code encodes} says whether keys that come as text are encoded by it too. */
  public GivenSchema(KeySchema schema, boolean encodes) {
    this.schema = schema;
    this.encodes = encodes;
  }

  public KeySchema schema() {
    return schema;
  }

  /** Returns whether any key so far has had such an id. */
  public boolean hasStoodIn() {
    return hasStoodIn;
  }

  /** Refuses a file of which it reads no key: its text would be hashed in place of their bytes. */
  public TopicSchemas forIds(List<SchemaId> inPrefixes, List<SchemaId> inHeaders, boolean isFile) {
    TopicSchemas all = forIds(inPrefixes, false).and(forIds(inHeaders, true));
    if (all.isEmpty() && isFile && !encodes) {
      throw new BadInputException(
          Prose.of(
              "No key has AWS Glue's prefix or Apicurio's 8-byte id. To encode the keys by their"
                  + " schema, %s.",
              Flag.KEY_TYPE.add(Words.of(schema.format()))));
    }
    if (!all.isEmpty()) {
      hasStoodIn = true;
    }
    return all;
  }

  private TopicSchemas forIds(List<SchemaId> ids, boolean inHeaders) {
    List<RegisteredSchema> schemas =
        ids.stream()
            .filter(SchemaId::isForeign)
            .map(id -> new RegisteredSchema(id, schema.behind(id.kind()), List.of()))
            .toList();
    return new TopicSchemas(
        schemas, inHeaders && !schemas.isEmpty(), Map.of(), new TreeMap<>(), null);
  }
}
