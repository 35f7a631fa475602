package dev.kpart.internal.keys;

import java.util.List;

/** Reads a schema registry, and remembers its answers. Thread-safe. */
public interface SchemaRegistry {
  /** The subject of a topic's keys, unless its producers choose another strategy. */
  static String keySubject(String topic) {
    return topic + "-key";
  }

  /** The registry cannot be asked. The message says why, in a sentence with no secret. */
  final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unavailable(String message) {
      super(message);
    }
  }

  /** The registry answers, but has no usable schema for an id. The message says why. */
  final class NoSchema extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NoSchema(String message) {
      super(message, null, false, false);
    }
  }

  /** Throws {@link NoSchema} or {@link Unavailable}. */
  RegisteredSchema schema(SchemaId id);

  /** Returns a subject's versions, the latest first, each with that version alone; or none. */
  List<RegisteredSchema> versions(String subject);

  List<String> subjects();

  /** Returns whether the user asked for this registry, so that a run must not go on without it. */
  boolean isRequired();

  /** Returns the same registry, but not required. */
  SchemaRegistry optional();
}
