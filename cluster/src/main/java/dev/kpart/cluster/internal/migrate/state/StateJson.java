package dev.kpart.cluster.internal.migrate.state;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.SchemaId;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The saved form of a {@link State}. */
public final class StateJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .addMixIn(Finding.class, SavedFinding.class)
          .addMixIn(SchemaId.class, SavedSchemaId.class);

  /** Version 1 of the state has no subject in a finding. */
  @JsonIgnoreProperties("subject")
  private interface SavedFinding {}

  @JsonIgnoreProperties("plausible")
  private interface SavedSchemaId {}

  private StateJson() {}

  public static byte[] write(State state) {
    try {
      return MAPPER.writeValueAsBytes(state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads what was found in this topic. */
  public static State read(byte[] json, String topic) {
    try {
      JsonNode tree = MAPPER.readTree(json);
      int version = tree.path("version").asInt();
      if (version > State.VERSION) {
        throw new BadInputException(
            ("The migration saved in %s has state version %s, but this kpart reads only up to"
                    + " version %s; go on with the newer kpart that began it.")
                .formatted(topic, version, State.VERSION));
      }
      if (version < 1) {
        throw unreadable(topic, null);
      }
      return MAPPER.treeToValue(tree, State.class);
    } catch (IOException e) {
      throw unreadable(topic, e);
    }
  }

  public static BadInputException unreadable(String topic, @Nullable Exception cause) {
    return new BadInputException(
        topic
            + " holds something other than the state of a migration; choose another --to-topic,"
            + " or delete that topic and the target to start again.",
        cause);
  }
}
