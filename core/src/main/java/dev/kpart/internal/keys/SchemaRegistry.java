package dev.kpart.internal.keys;

import dev.kpart.internal.IncompleteException;
import java.util.List;

/** Reads a schema registry, and remembers its answers. Thread-safe. */
public interface SchemaRegistry {
  /** The subject of a topic's keys, unless its producers choose another strategy. */
  static String keySubject(String topic) {
    return topic.isEmpty() ? "" : topic + "-key";
  }

  static String valueSubject(String topic) {
    return topic.isEmpty() ? "" : topic + "-value";
  }

  /** The registry cannot be asked. The message says why, in a sentence with no secret. */
  class Unavailable extends IncompleteException {
    private static final long serialVersionUID = 1;

    public Unavailable(CharSequence message) {
      super(message);
    }
  }

  /** The login may not read this subject, which says nothing of the others. */
  final class Forbidden extends Unavailable {
    private static final long serialVersionUID = 1;

    public Forbidden(String message) {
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

  /**
   * Throws {@link NoSchema} or {@link Unavailable}.
   *
   * @param subject tells the registry which context the id belongs to; empty if it is not known
   */
  RegisteredSchema schema(SchemaId id, String subject);

  /** Returns a subject's versions, the latest first, each with that version alone; or none. */
  List<RegisteredSchema> versions(String subject);

  List<String> subjects();

  /** Returns whether the user asked for this registry, so that a run must not go on without it. */
  boolean isRequired();

  /** Returns the same registry, but not required. */
  SchemaRegistry optional();
}
