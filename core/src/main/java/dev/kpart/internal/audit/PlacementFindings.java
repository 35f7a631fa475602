package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.table.Source;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words the rules that were found: the cause, and the fix. */
final class PlacementFindings {
  private static final String OR_A_HASH =
      " This is not sure: a hash function could have placed these keys so too.";

  private PlacementFindings() {}

  static @Nullable Finding of(Fact fact, AuditFacts audit) {
    if (fact instanceof Fact.MixedSchemes mixed) {
      return mixedSchemes(mixed);
    }
    if (fact instanceof Fact.Grown grown) {
      return grown(
          grown,
          audit.isCompacted() && audit.sum(Fact.ZombieKeys.class, Fact.ZombieKeys::keys) > 0);
    }
    if (fact instanceof Fact.LowerCount lower) {
      return lowerCount(lower, audit.writers.source);
    }
    if (fact instanceof Fact.PinnedKeys pinned) {
      return pinned(pinned, audit.writers.source);
    }
    return fact instanceof Fact.IdPlacement ids ? idPlacement(ids) : null;
  }

  private static Finding mixedSchemes(Fact.MixedSchemes mixed) {
    String message =
        "%s hash functions have written these keys: %s."
            .formatted(
                mixed.all().size(),
                Words.list(mixed.all().stream().map(PlacementFindings::name).toList()));
    for (Fact.Hashing stopped : mixed.stopped()) {
      message +=
          stopped.last() == null
              ? ""
              : " The last %s record is from %s."
                  .formatted(name(stopped), Words.time(stopped.last()));
    }
    String fix =
        !mixed.switches().isEmpty() || mixed.all().size() > mixed.stopped().size() + 1
            ? SchemeAdvice.fix(mixed.switches())
            : "Only one of them has written lately. If the other is gone for good, no producer"
                + " needs to change."
                + mixed.all().stream()
                    .filter(hashing -> !mixed.stopped().contains(hashing))
                    .map(Fact.Hashing::scheme)
                    .filter(now -> !now.equals(mixed.stopped().get(0).scheme()))
                    .findFirst()
                    .map(
                        now ->
                            " If it may come back:\n"
                                + SchemeAdvice.agreeWith(now, mixed.stopped().get(0).scheme()))
                    .orElse("");
    String schemes =
        mixed.all().stream()
            .map(hashing -> hashing.scheme().name())
            .sorted()
            .collect(Collectors.joining(","));
    return AuditCode.MIXED_SCHEMES.errorIf(mixed.harmful(), message, fix).about(schemes);
  }

  private static Finding grown(Fact.Grown grown, boolean hasZombies) {
    String counts =
        grown.steps().get(0).from()
            + grown.steps().stream().map(step -> " -> " + step.to()).collect(Collectors.joining());
    String fix =
        grown.lagging().isEmpty()
            ? "The growth itself is over and needs no change to a producer. A reader is clear of it"
                + " once it has passed the old records. To put the history itself in order, copy"
                + " the topic with 'kpart migrate'."
            : "A producer may still be hashing over %s partitions. One that is running notices the new count within metadata.max.age.ms (5 min); restart it, or remove its fixed count. A mirror of a narrower topic keeps that topic's partition numbers for good."
                .formatted(Words.list(grown.lagging()));
    return AuditCode.GROWN
        .errorIf(
            grown.harmful(),
            "The partition count grew "
                + counts
                + ", which moved keys."
                + grown.steps().stream().map(PlacementFindings::when).collect(Collectors.joining()),
            (hasZombies
                    ? "First see to the deleted keys below: the evidence for them expires. "
                    : "")
                + fix)
        .about(grown.steps().get(grown.steps().size() - 1).to());
  }

  private static String when(Fact.Growth step) {
    Instant lastOld = step.lastOld();
    Instant firstNew = step.firstNew();
    if (lastOld == null || firstNew == null) {
      return "";
    }
    return (lastOld.isAfter(firstNew)
            ? "\n  %1$s -> %2$s by %4$s; %1$s used until %3$s"
            : "\n  %s -> %s between %s and %s")
        .formatted(step.from(), step.to(), Words.time(lastOld), Words.time(firstNew));
  }

  private static Finding lowerCount(Fact.LowerCount lower, Source source) {
    String why =
        lower.keysAtFullCount() > 0
            ? "the topic was grown, and so far only %s the new count."
                .formatted(Words.count(lower.keysAtFullCount(), "key", "fits", "fit"))
            : "the topic was grown and no record has used the new count yet, the producer has a"
                + " fixed count, or a mirror such as MirrorMaker 2 kept the partition numbers of"
                + " a narrower topic.";
    String input =
        (source.kind() == Source.Kind.TOPIC ? "-t " : "-i ") + Words.shellWord(source.name());
    return AuditCode.GROWN
        .warning(
            "Keys are hashed over %s of the %s partitions: %s"
                .formatted(lower.hashed(), lower.partitions(), why),
            "Keys will move when a producer notices the new count, or first writes directly to a mirrored topic. To see which:\n  kpart grow %s --to %s -n %s"
                .formatted(input, lower.partitions(), lower.hashed()))
        .about(lower.partitions());
  }

  private static Finding pinned(Fact.PinnedKeys pinned, Source source) {
    String message =
        "%s%s on partition %s whatever their hash: a producer names the partition itself, or ignores keys and has not left its first sticky batch."
            .formatted(
                pinned.all() ? "All " : "",
                Words.count(pinned.keys(), "key", "is", "are"),
                pinned.partition());
    if (pinned.partition() == 0 && (pinned.alone() || !pinned.timed())) {
      message +=
          " Or the topic was grown from one partition"
              + (pinned.alone()
                  ? " and has had no record since."
                  : "; without timestamps the two look the same.");
    }
    if (pinned.alone() && source.kind() == Source.Kind.FILE) {
      message += " A dump of just one partition can look like this too.";
    }
    return AuditCode.PINNED_PARTITION
        .errorIf(
            pinned.sure(),
            message + (pinned.sure() ? "" : OR_A_HASH),
            "Send records with a key and no partition number. That moves most of these keys: stop"
                + " the producer, let consumers catch up, then restart it.")
        .about(pinned.partition());
  }

  private static Finding idPlacement(Fact.IdPlacement ids) {
    List<String> formulas =
        ids.rules().stream()
            .map(
                rule ->
                    (rule.shift() == 0 ? "id" : "(id + " + rule.shift() + ")")
                        + " % "
                        + rule.partitions())
            .toList();
    return AuditCode.CUSTOM_PLACEMENT
        .errorIf(
            ids.harmful(),
            "Keys are placed by %s, where id is the last number in the key. That is a custom partitioner, or round-robin over ids sent in sequence."
                    .formatted(Words.list(formulas))
                + (ids.sure() ? "" : OR_A_HASH),
            ids.alone()
                ? "Order holds while every producer uses this rule and the count stays the same. A"
                    + " producer with default settings would split the keys."
                : "Have every producer use one rule. That moves keys: let consumers catch up"
                    + " first.")
        .about("id");
  }

  private static String name(Fact.Hashing hashing) {
    KeyType printed = hashing.codec().printedType();
    return hashing.scheme()
        + (hashing.codec() instanceof KeyLayout layout
            ? (layout.windowBytes() > 0
                ? " without the window"
                : " of a part of the key (" + layout.id() + ")")
            : printed != null ? " of a binary " + Words.of(printed) : "");
  }
}
