package dev.kpart.internal.policy;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.records.RecordField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules for each topic. The first entry that matches a topic's whole name applies. */
public record Policy(List<TopicRules> entries) {
  public static final Policy NONE = new Policy(List.of());

  public TopicRules of(String topic) {
    return entries.stream()
        .filter(entry -> entry.matches(topic))
        .findFirst()
        .orElse(TopicRules.NONE);
  }

  /** Warns of the entries that apply to none of a cluster's topics. */
  public List<Finding> unused(List<String> topics) {
    Set<TopicRules> used = topics.stream().map(this::of).collect(Collectors.toSet());
    return entries.stream()
        .filter(entry -> !used.contains(entry))
        .map(entry -> unused(entry, topics.stream().anyMatch(entry::matches)))
        .toList();
  }

  private static Finding unused(TopicRules entry, boolean isShadowed) {
    String pattern = entry.match().pattern();
    return PolicyCode.POLICY_UNUSED
        .warning(
            "The entry %s (%s) %s."
                .formatted(
                    Key.of(pattern).quoted(),
                    entry.place(),
                    isShadowed
                        ? "matches only topics that an earlier entry takes"
                        : "matches no topic that this principal may see"),
            isShadowed
                ? "The first match applies, so move it up."
                : "It is a regular expression, and must match the whole name, as in 'orders.*'.")
        .about(pattern);
  }

  /** Leaves out the rules that a flag contradicts, and tells {@code notes} of each. */
  public Policy overriddenBy(
      @Nullable Scheme scheme, @Nullable RecordField sequence, Consumer<Finding> notes) {
    List<TopicRules> left = new ArrayList<>();
    for (TopicRules entry : entries) {
      boolean otherScheme =
          scheme != null && entry.scheme() != null && !scheme.equals(entry.scheme());
      boolean otherField =
          sequence != null
              && entry.sequence() != null
              && !sequence.label().equals(entry.sequence().label());
      if (otherScheme) {
        notes.accept(replaced(Flag.EXPECT, "scheme", entry));
      }
      if (otherField) {
        notes.accept(replaced(Flag.SEQUENCE, "sequence", entry));
      }
      left.add(
          new TopicRules(
              entry.file(),
              entry.line(),
              entry.match(),
              entry.keyed(),
              otherScheme ? null : entry.scheme(),
              entry.partitions(),
              otherField ? null : entry.sequence(),
              entry.orderIrrelevant(),
              entry.failOn(),
              entry.owner()));
    }
    return new Policy(left);
  }

  private static Finding replaced(Flag flag, String rule, TopicRules entry) {
    return PolicyCode.POLICY_UNUSED.warning(
        Prose.of(
            "%s replaces the %s of the entry at %s, which is not checked.",
            flag, rule, entry.place()),
        null);
  }
}
