package dev.kpart.internal.audit;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.KeyLayout;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.table.TopKeys;
import dev.kpart.internal.writers.KeyOnPartition;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One thing that an audit has found. Each becomes one finding. */
public sealed interface Fact {
  /**
   * Several hash functions have written.
   *
   * @param stopped those that are no longer active
   * @param switches what all could switch to, the one to recommend first; empty unless another than
   *     the expected one is active
   */
  record MixedSchemes(
      List<Hashing> all, List<Hashing> stopped, List<Switch> switches, boolean harmful)
      implements Fact {}

  /** A scheme on one part of the key, at any count, and the time of its last record. */
  record Hashing(Scheme scheme, KeyCodec codec, @Nullable Instant last) {}

  /** So many keys that are fine today move if every writer uses this scheme. */
  record Switch(Scheme scheme, long movedKeys) {}

  /** One scheme has written at several counts, of which the lagging ones may still be in use. */
  record Grown(List<Growth> steps, List<Integer> lagging, boolean harmful) implements Fact {}

  record Growth(int from, int to, @Nullable Instant lastOld, @Nullable Instant firstNew) {}

  /** Keys are hashed over fewer partitions than the topic has. */
  record LowerCount(int hashed, int partitions, long keysAtFullCount) implements Fact {}

  /**
   * Keys are on one partition whatever their hash; {@code alone} if no other rule is seen. Here and
   * below, it is not {@code sure} if a hash could have placed the keys so too.
   */
  record PinnedKeys(
      int partition, long keys, boolean alone, boolean all, boolean timed, boolean sure)
      implements Fact {}

  record IdPlacement(List<IdRule> rules, boolean alone, boolean sure, boolean harmful)
      implements Fact {}

  record IdRule(int partitions, int shift) {}

  record KeysIgnored(long keys, long wandering, boolean mayBeUntimedGrowths, boolean mayBeTwoRules)
      implements Fact {}

  /** Only a part of each key is hashed, and records are on so many of the partitions. */
  record PartlyHashed(KeyLayout layout, int usedPartitions, int partitions) implements Fact {}

  /** Records of a Streams topic that are not on their key's partition, with one of them. */
  record MisplacedState(
      long keys,
      StreamsKey layout,
      Key storedKey,
      int partition,
      @Nullable Long offset,
      int expected)
      implements Fact {}

  /** Keys keep to their partitions by a rule that is not known. */
  record UnknownRule(long keys, boolean dealtEvenly, boolean harmful) implements Fact {}

  /** Too few keys to name a writer, though a common scheme may fit them at some counts. */
  record TooLittleEvidence(long keys, @Nullable Scheme fitting, List<Integer> counts)
      implements Fact {}

  /** Keys that nothing explains. The example is null if there is only the empty key. */
  record Unexplained(
      long keys,
      @Nullable KeyOnPartition example,
      boolean few,
      boolean mayBePrinted,
      boolean harmful)
      implements Fact {}

  /**
   * An active writer other than the expected scheme; {@code actual} is null if it is no known one.
   */
  record Unexpected(Scheme expected, @Nullable Scheme actual, boolean sure) implements Fact {}

  /**
   * Nothing is misplaced for longer than luck explains, but too briefly to call the writer stopped.
   */
  record Paused(Instant lastMisplaced, long recordsSince) implements Fact {}

  /** A dump does not show its count: these fit, of all up to the highest tried. */
  record UnknownCount(List<Integer> fitting, int highestTried) implements Fact {}

  /**
   * Keys with spellings that differ in one way, and one of them in its earlier and its later one.
   *
   * @param schemaIds all that the topic's keys start with
   * @param since when a key first got its second spelling
   * @param lastOfBoth the last time of the spelling that was given up first; -1 without times
   * @param lastOfEither the last time of the other
   */
  record LookalikeKeys(
      KeyDifference difference,
      long keys,
      Spelled first,
      Spelled second,
      List<SchemaId> schemaIds,
      @Nullable Instant since,
      long lastOfBoth,
      long lastOfEither)
      implements Fact {}

  /** One spelling of a key, where it is, and when any key first had its schema id. */
  record Spelled(Key key, int partition, DecodedKey decoded, @Nullable Instant idSince) {}

  record RegistryUnavailable(String reason) implements Fact {}

  record MissingSchemas(SortedMap<SchemaId, String> reasons) implements Fact {}

  record UndecodedKeys(long keys, long decodedKeys, Key example) implements Fact {}

  record TooManySchemas(int limit) implements Fact {}

  /** Keys have several schemas, or only some have one, and only their bytes could be compared. */
  record SchemasNotCompared(
      List<SchemaId> inPrefixes, List<SchemaId> inHeaders, long unprefixedKeys) implements Fact {}

  /** These JSON fields spread so many of the entities looked at over several partitions. */
  record VaryingKeyFields(List<String> fields, int spread, int entities, Key first, Key second)
      implements Fact {}

  record ZombieKeys(long keys, Key example) implements Fact {}

  record StaleTwins(long keys) implements Fact {}

  record StrandedValues(long keys) implements Fact {}

  record HotKeys(List<TopKeys.Top> keys, long records, int partitions) implements Fact {}

  record NullKeys(long nullKeys, long records) implements Fact {}

  /** No key has two records; {@code maybeCompactedAway} if compaction may have removed some. */
  record KeysNeverRepeat(long keys, boolean compacted, boolean maybeCompactedAway)
      implements Fact {}

  /** Partitions are empty beyond luck; {@code onlyTheFirst} if those in use are the lowest. */
  record UnusedPartitions(List<Integer> unused, int partitions, boolean onlyTheFirst)
      implements Fact {}
}
