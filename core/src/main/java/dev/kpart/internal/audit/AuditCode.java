package dev.kpart.internal.audit;

import dev.kpart.internal.Flag;
import dev.kpart.internal.report.FindingCode;

/** What an audit can find. */
public enum AuditCode implements FindingCode {
  MIXED_SCHEMES("Several hash functions have written one topic, or two topics that are joined."),
  GROWN(
      "One scheme has written at several partition counts, or only at a count below the topic's."),
  UNEXPECTED_SCHEME("A partitioner in use is not the scheme that " + Flag.EXPECT + " names."),
  UNSTABLE_HASH(
      "Keys hold still for a while and then all move at once, as under a hash that each process"
          + " salts."),
  PERMUTED_PARTITIONS("A producer has a known hash, but takes the partitions in another order."),
  AVAILABLE_PARTITIONS("A producer hashed over only the partitions that had a leader."),
  SILENT_PARTITION("A partition has had no record for a long time, while the others go on."),
  DAMAGED_KEYS("Keys hold U+FFFD, as binary keys do that have been through text."),
  PLACEHOLDER_KEY(
      "A missing key was turned into text, such as None, which is hashed like any key."),
  KEYS_IGNORED("A producer deals records round-robin or in sticky batches, whatever their keys."),
  PINNED_PARTITION("The audit found keys that are on one partition whatever their hash."),
  CUSTOM_PLACEMENT("Keys keep to their partitions by id % n or by a rule that is not known."),
  UNEXPLAINED_KEYS("No known partitioner explains some keys, and their records show no pattern."),
  SPLIT_KEYS("Keys are in more than one partition, and no other finding says why."),
  MISPLACING_PAUSED(
      "No record has been misplaced lately, but it is too soon to call the producer stopped."),
  KNOWN_MISTAKE("A partitioner is a known wrong port of another client's hash."),
  TENTATIVE_WRITER("A partitioner fits some records, but not surely enough to act on."),
  TOO_LITTLE_EVIDENCE("So few keys could fit a hash by luck."),
  UNKNOWN_COUNT("The audit cannot tell a dump's partition count."),
  LOOKALIKE_KEYS(
      "One logical key is spelled in several ways, which Kafka takes for different keys."),
  SCHEMAS_NOT_COMPARED(
      "Keys have several schemas, or only some have one, and only their bytes could be compared."),
  REGISTRY_UNAVAILABLE("A registry that only the client properties name could not be asked."),
  UNDECODED_KEYS("Some keys are not values of the schema that they name, or are past a limit."),
  VARYING_KEY_FIELD("A key has a field, such as a time or a host, that varies for one entity."),
  KEYS_NEVER_REPEAT("No key has a second record, so nothing about order is shown."),
  WINDOWED_KEYS("These are Kafka Streams keys, which are hashed without their window."),
  PARTLY_HASHED_KEYS(
      "Only a part of each key is hashed, as in a Streams join's store or by Maxwell."),
  MISPLACED_STATE("A Kafka Streams topic has a record that is not on its key's partition."),
  PRINTED_KEYS("A dump shows as digits what was hashed as an int or a long."),
  ZOMBIE_KEYS("Deleted keys still have a value in another partition, and can come back."),
  STALE_TWINS("Live keys keep an older value in another partition."),
  STRANDED_VALUES("Values lie where no update or delete will reach them."),
  COMPACTED("The topic is compacted, which changes what its figures or a growth mean."),
  DOUBTFUL_KEYS(
      "kpart cannot be sure of some keys: of their bytes in a dump, of their order in a migration,"
          + " or of their deletion in a repair."),
  HOT_KEY("One key is enough to skew its partition."),
  NULL_KEYS("Records have no key."),
  UNUSED_PARTITIONS("Some partitions hold no record, and luck does not explain it."),
  NO_COMMITTED_OFFSET(
      "An audited group has no offset on some partitions, and may skip their records.");

  private final String meaning;

  AuditCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }

  /**
   * Returns whether a policy to which order is irrelevant excuses it. What revives deleted keys or
   * breaks a join is never excused.
   */
  public boolean harmsOnlyOrder() {
    return switch (this) {
      case MIXED_SCHEMES,
          GROWN,
          UNSTABLE_HASH,
          PERMUTED_PARTITIONS,
          AVAILABLE_PARTITIONS,
          KEYS_IGNORED,
          PINNED_PARTITION,
          CUSTOM_PLACEMENT,
          UNEXPLAINED_KEYS,
          SPLIT_KEYS,
          MISPLACING_PAUSED,
          KNOWN_MISTAKE,
          TENTATIVE_WRITER,
          TOO_LITTLE_EVIDENCE,
          LOOKALIKE_KEYS,
          SCHEMAS_NOT_COMPARED,
          VARYING_KEY_FIELD,
          KEYS_NEVER_REPEAT,
          NULL_KEYS ->
          true;
      case UNEXPECTED_SCHEME,
          SILENT_PARTITION,
          DAMAGED_KEYS,
          PLACEHOLDER_KEY,
          UNKNOWN_COUNT,
          REGISTRY_UNAVAILABLE,
          UNDECODED_KEYS,
          WINDOWED_KEYS,
          PARTLY_HASHED_KEYS,
          MISPLACED_STATE,
          PRINTED_KEYS,
          ZOMBIE_KEYS,
          STALE_TWINS,
          STRANDED_VALUES,
          COMPACTED,
          DOUBTFUL_KEYS,
          HOT_KEY,
          UNUSED_PARTITIONS,
          NO_COMMITTED_OFFSET ->
          false;
    };
  }
}
