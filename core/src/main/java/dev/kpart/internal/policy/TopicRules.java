package dev.kpart.internal.policy;

import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordField;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a policy.
 *
 * @param file null for a topic that no entry matches
 * @param failOn the codes of the warnings that break the policy
 */
public record TopicRules(
    @Nullable String file,
    int line,
    Pattern match,
    boolean keyed,
    @Nullable Scheme scheme,
    @Nullable Integer partitions,
    @Nullable RecordField sequence,
    boolean orderIrrelevant,
    Set<String> failOn,
    @Nullable String owner) {
  public static final TopicRules NONE =
      new TopicRules(
          null, 0, Pattern.compile(".*"), false, null, null, null, false, Set.of(), null);

  /** Returns the scheme that should be writing: the one that a flag names, or else this one. */
  public @Nullable Scheme expected(@Nullable Scheme named) {
    return named != null ? named : scheme;
  }

  /** The same for the field that should rise. */
  public @Nullable RecordField orderedBy(@Nullable RecordField named) {
    return named != null ? named : sequence;
  }

  boolean matches(String topic) {
    return match.matcher(topic).matches();
  }

  String place() {
    return Words.escape(file + ", line " + line);
  }
}
