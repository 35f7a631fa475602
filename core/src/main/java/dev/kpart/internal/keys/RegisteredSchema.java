package dev.kpart.internal.keys;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schema as a registry holds it.
 *
 * @param versions where it is registered; empty if the registry does not tell
 */
public record RegisteredSchema(SchemaId id, KeySchema schema, List<Version> versions)
    implements Serializable {
  public record Version(String subject, int number) implements Serializable {}

  /** Returns its version in a subject that holds the other schema too, if there is one. */
  public @Nullable Version versionBeside(RegisteredSchema other) {
    return versions.stream()
        .filter(
            mine -> other.versions.stream().anyMatch(theirs -> theirs.subject.equals(mine.subject)))
        .findFirst()
        .orElse(null);
  }

  /** Returns the same with this topic's subjects first: one schema can serve many topics. */
  RegisteredSchema forTopic(String topic) {
    Comparator<Version> ownFirst =
        Comparator.comparing(
                (Version version) -> !version.subject.equals(SchemaRegistry.keySubject(topic)))
            .thenComparing(version -> !version.subject.startsWith(topic + "-"))
            .thenComparing(Version::subject)
            .thenComparingInt(Version::number);
    return new RegisteredSchema(id, schema, versions.stream().sorted(ownFirst).toList());
  }
}
