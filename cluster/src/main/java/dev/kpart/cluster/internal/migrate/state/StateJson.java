package dev.kpart.cluster.internal.migrate.state;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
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

  /** A saved finding is its code, severity and words. */
  @JsonIncludeProperties({"code", "severity", "message", "fix"})
  private interface SavedFinding {}

  @JsonIncludeProperties({"kind", "high", "low"})
  private interface SavedSchemaId {}

  private StateJson() {}

  public static byte[] write(State state) {
    try {
      return MAPPER.writeValueAsBytes(state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the state as the next run would read it. */
  public static State copy(State state) {
    return read(write(state), "memory");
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
      // Up to version 2 a catch-up wrote in transactions, and noted that one might be open.
      boolean wasOpen =
          tree.path("caughtUp") instanceof ObjectNode caughtUp
              && caughtUp.has("unfinished")
              && caughtUp.remove("unfinished").asBoolean();
      State state = MAPPER.treeToValue(tree, State.class);
      state.abortedRecords |= wasOpen;
      return state;
    } catch (IOException e) {
      throw unreadable(topic, e);
    }
  }

  public static BadInputException unreadable(String topic, @Nullable Exception cause) {
    return new BadInputException(
        Prose.of(
            "%s holds something other than the state of a migration; choose another %s, or delete"
                + " that topic and the target to start again.",
            topic, Flag.TO_TOPIC),
        cause);
  }
}
