package dev.kpart.internal.locate;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.keys.WireFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A typed key as one version of a subject encodes it.
 *
 * @param version null if the schema was named by its id alone
 * @param type the message, where the key fits several of one schema; else null
 */
public record KeyVersion(
    Key key,
    int schemaId,
    RegisteredSchema.@Nullable Version version,
    boolean latest,
    @Nullable String type) {
  /**
   * Encodes by each schema in turn, the latest first. An older one that the key does not fit is
   * left out, since it cannot have written that key.
   */
  public static List<KeyVersion> of(
      String text, List<RegisteredSchema> latestFirst, JsonKeys json) {
    TopicSchemas schemas = TopicSchemas.of(latestFirst);
    KeyDisplay display = new KeyDisplay(new KeyDecoder(json).with(schemas), true);
    List<KeyVersion> keys = new ArrayList<>();
    for (int i = 0; i < latestFirst.size(); i++) {
      RegisteredSchema schema = latestFirst.get(i);
      int id = requireNonNull(schema.id().number());
      try {
        List<KeySchema.Body> bodies = schema.schema().encode(text, schemas.defaults(), true);
        for (KeySchema.Body body : bodies) {
          keys.add(
              new KeyVersion(
                  display.of(Key.of(WireFormat.frame(id, body.bytes().bytes()))),
                  id,
                  schema.versions().stream().findFirst().orElse(null),
                  i == 0,
                  bodies.size() > 1 ? body.type() : null));
        }
      } catch (BadInputException e) {
        if (i == 0) {
          throw e;
        }
      }
    }
    return keys;
  }
}
