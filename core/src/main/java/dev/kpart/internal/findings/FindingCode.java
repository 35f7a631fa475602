package dev.kpart.internal.findings;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every finding's code, once, with its meaning. Scripts rely on them: never rename or remove one.
 */
public enum FindingCode {
  // Placement
  MIXED_SCHEMES("Several hash functions have written one topic, or two topics that are joined."),
  GROWN(
      "One scheme has written at several partition counts, or only at a count below the topic's."),
  UNEXPECTED_SCHEME("An active writer is not the scheme that --expect names."),
  PLACEMENT_CHANGED("An active writer is not one that the baseline has."),
  KEYS_IGNORED("A producer deals records round-robin or in sticky batches, whatever their keys."),
  PINNED_PARTITION("The audit found keys that are on one partition whatever their hash."),
  CUSTOM_PLACEMENT("Keys keep to their partitions by id % n or by a rule that is not known."),
  UNEXPLAINED_KEYS("No writer explains some keys, and their records show no pattern."),
  SPLIT_KEYS("Keys are in more than one partition, and no other finding says why."),
  TELLTALE(
      "Every misplaced record has one header value or value schema id, which marks its writer."),
  MISPLACING_ORIGIN(
      "The producer, or the value of a field, that most misplaced records come from."),
  ORIGINS_UNREAD(
      "The records could not be read a second time, so who misplaced them is not known."),
  MISPLACING_PAUSED(
      "No record has been misplaced lately, but it is too soon to call the writer stopped."),
  KNOWN_MISTAKE("A writer is a known wrong port of another client's hash."),
  TENTATIVE_WRITER("A writer fits some records, but not surely enough to act on."),
  TOO_LITTLE_EVIDENCE("So few keys could fit a hash by luck."),
  UNKNOWN_COUNT("The audit cannot tell a dump's partition count."),

  // Keys
  LOOKALIKE_KEYS(
      "One logical key is spelled in several ways, which Kafka takes for different keys."),
  SCHEMAS_NOT_COMPARED(
      "Keys have several schemas, or only some have one, and only their bytes could be compared."),
  REGISTRY_UNAVAILABLE("A registry that only the client properties name could not be asked."),
  SCHEMA_NOT_FOUND("The registry has no usable schema for an id, or for the topic's keys."),
  UNDECODED_KEYS("Some keys are not values of the schema that they name, or are past a limit."),
  VARYING_KEY_FIELD("A key has a field, such as a time or a host, that varies for one entity."),
  KEYS_NEVER_REPEAT("No key has a second record, so nothing about order is shown."),
  WINDOWED_KEYS("These are Kafka Streams keys, which are hashed without their window."),
  PARTLY_HASHED_KEYS(
      "Only a part of each key is hashed, as in a Streams join's store or by Maxwell."),
  MISPLACED_STATE("A Kafka Streams topic has a record that is not on its key's partition."),
  PRINTED_KEYS("A dump shows as digits what was hashed as an int or a long."),
  KEY_TYPE("The key that was sought is of another type than the topic's keys."),
  NO_SCHEMA_ID("An Avro key was located without the schema id that a registry would add."),

  ACROSS_PARTITIONS("The records with one value of a field are in several partitions."),
  FIELD_MISSING("Records lack the field that was named."),
  KEY_FROM("The figures are for a field in place of the key."),
  REORDERED_IN_PARTITION("A key's timestamps go back within one partition."),

  // Compaction
  ZOMBIE_KEYS("Deleted keys still have a value in another partition, and can come back."),
  STALE_TWINS("Live keys keep an older value in another partition."),
  STRANDED_VALUES("Values lie where no update or delete will reach them."),
  COMPACTED("The topic is compacted, which changes what its figures or a growth mean."),
  RECREATED_KEYS("Keys were written again during a repair."),
  DOUBTFUL_KEYS(
      "kpart cannot be sure of some keys: of their bytes in a dump, of their order in a migration,"
          + " or of their deletion in a repair."),

  // Load
  EVEN("The load is even, or uneven by luck or by too little to matter."),
  HOT_KEY("One key is enough to skew its partition."),
  FEW_KEYS("Too few keys carry the traffic for it to average out."),
  FEW_KEYS_SEEN("The load is even so far, but its few keys are spread unevenly and will stay so."),
  EMPTY_KEY("The empty key is hashed like any other, and gathers on one partition."),
  NULL_KEYS("Records have no key."),
  PINNED("Skew found a partition with far more keys than their hash would send there."),
  COLLIDING_KEYS("The hash itself gathers these keys on one partition."),
  UNUSED_PARTITIONS("Some partitions hold no record, and luck does not explain it."),
  SKEWED("One partition has at least three times as many offsets as the others have on average."),
  BETTER_COUNT("A larger partition count would spread the load clearly better."),
  NO_BETTER_COUNT("None of the counts that were tried is much better."),
  COUNT_WILL_NOT_HELP("More partitions cannot mend this skew."),

  // Forecasts
  SCHEME_INFERRED("The forecast is for the scheme that fits the records."),
  SCHEME_ASSUMED("Java's scheme is assumed, since no other was named or seen."),
  SCHEME_AMBIGUOUS("Several schemes fit today's count, but part at another."),
  SCHEMES_DISAGREE(
      "The schemes that are compared place keys differently; the fix names the settings."),
  SCHEME_DIFFERS("The scheme that was named is not what placed the records."),
  COUNT_INFERRED("A dump's partition count was worked out from its keys."),
  COUNT_UNKNOWN("Skew cannot tell a dump's partition count, and takes the lowest possible."),

  // Growth
  ORDER("A consumer that is behind can read a moved key's new records first."),
  STATEFUL_PROCESSORS("A moved key's state stays in its old task."),
  ALREADY_DISPLACED("Some keys are outside their partition even today."),
  CHEAPER_COUNT("A count nearby moves fewer keys."),
  SAME_COUNT("The topic has that count already."),
  CANNOT_SHRINK("Kafka cannot take partitions away from a topic."),
  INTERNAL_TOPIC("The topic is one of Kafka's own."),
  GROUP_LAG("A group is behind."),
  NO_LAG("No group is behind."),
  GROUP_MAY_SKIP("A group could skip the first records of the new partitions."),
  COPARTITIONED_TOPICS("A group also reads a topic of the same count, and may join the two."),
  OTHER_TOPICS("A group also reads topics of other counts."),
  STREAMS_APPLICATION(
      "A Kafka Streams application reads the topic, and its state does not fit a new count."),
  PRODUCERS_KEEP_OLD_COUNT("Running producers use the old count for up to five minutes."),
  PRODUCERS_SKIPPED("The brokers would not list the topic's producers."),
  OFFSETS_GIVEN("Groups were given an offset on the partitions where they had none."),
  WRITTEN_DURING_GROWTH("A producer wrote while the partitions were being added."),
  UNREAD_MOVED_KEYS("A group has yet to read records that are not where their keys go now."),

  // Joins
  PARTITION_COUNTS_DIFFER("The two topics have different partition counts."),
  KEY_ENCODINGS_DIFFER("The two topics serialize their keys differently."),
  MISMATCHED_KEYS("Shared keys are on different partitions, though no check failed."),
  NOT_COPARTITIONED(
      "A Kafka Streams application reads two topics that cannot be joined as they are."),
  NO_SHARED_KEYS("The two topics have no key in common."),

  // Groups and assignment
  NO_GROUPS("No group is seen to read the topic."),
  GROUP_SKIPPED("A group has no offsets on the topic, or may not be described."),
  NO_COMMITTED_OFFSET(
      "An audited group has no offset on some partitions, and may skip their records."),
  NO_OFFSETS("A group has no offset on some partitions, so all their records count as lag."),
  OFFSETS_PENDING(
      "A group's offsets are pending in an open transaction, so its earlier ones are used."),
  IDLE_MEMBERS("Some members have no partition."),
  FLOOR("No assignor can do better than this."),
  BETTER_ASSIGNOR("Another assignor would share the load more evenly."),
  BEST_ASSIGNOR("No other assignor would do better."),
  LAG_FOLLOWS_MEMBER(
      "One member has much of the lag without having more partitions, so no assignor is advised."),
  CUSTOM_ASSIGNOR("The group's assignor is not one of Kafka's, and is not simulated."),
  KAFKA_STREAMS("The group is a Kafka Streams application, which assigns its own tasks."),
  DYNAMIC_RESTARTS("Each restart of a member rebalances the group twice."),
  STATIC_MEMBERS("Nobody reads a stopped static member's partitions until its session times out."),
  KEYS_MOVE("Adding partitions also moves keys, which assign does not count."),
  RANDOM_OWNERS("The owners shown depend on random ids or on the order of joining."),
  UNREAD_TOPICS("No member subscribes to some topics."),
  UNOWNED_PARTITIONS("No member owns some partitions."),
  TOPICS_FROM_OFFSETS("Topics are known only by the group's offsets, and it may have left them."),
  ASSUMED_SUBSCRIPTIONS("Every member is taken to subscribe to every topic."),
  UNEQUAL_SUBSCRIPTIONS("The members' loads show that their subscriptions differ."),

  // Lag
  STUCK("A partition's committed offset does not move, though a commit was due."),
  MAYBE_STUCK(
      "No commit was seen and the next record is old, but the group may only commit rarely."),
  NO_COMMIT_SEEN("The observation was too short to tell rare commits from a stuck consumer."),
  NO_CONSUMER("A group has lag and no members."),
  SLOW_MEMBER("A member that is behind reads much less than the others do."),
  UNEVEN_ASSIGNMENT("Members that are behind are sent far more than members that keep up."),
  BUSY_PARTITION(
      "One partition gets far more than the others, and no key is seen to be the reason."),
  TOO_FEW_CONSUMERS("The members read as fast as they can, and it is not enough."),
  CATCHING_UP("Members are gaining on an earlier backlog."),
  REBALANCING("The group rebalanced while it was watched."),
  OFFSETS_WENT_BACK("A committed offset went back while it was watched."),
  SELF_ASSIGNED("A group commits on partitions that no member owns, so its readers are unknown."),

  // Records without a key
  SWITCHING_RULE("This is when the producer moves on to another partition."),
  FEW_RUNS("The records fall into too few runs to spread evenly."),
  ROUND_ROBIN_SKIPS("Some releases' round-robin partitioner skips every second partition."),
  ASSUMED_RATE("The speed of a burst was assumed."),
  SHARED_REQUESTS("Unfinished batches go out early with a full one for the same broker."),

  // Migration
  VERIFICATION_FAILED("The target does not hold what was copied to it."),
  LATE_RECORDS("The source has committed records that came after the migration was done."),
  WRITTEN_SINCE("Something has been written to the source since the migration was done."),
  COPIES_DROPPED("The target has dropped copied records since it was verified."),
  ABORTED_RECORDS("An interrupted run left aborted records in the target."),
  UNTIMED_RECORDS("Records without a timestamp get the time of the copy."),
  SOURCE_ACTIVE("The source is still being written."),
  SOURCE_EXPIRES("The source drops its oldest records, which may overtake the copy."),
  TOMBSTONE_DEADLINE("The next run must come before the source's tombstones expire."),
  SCHEME_CHANGES("The target is laid out for another scheme than the source's."),
  GROUP_ACTIVE("A named group still has members."),
  PRECOPY_HELD("A precopy stops at a group's offsets."),
  UNNAMED_GROUPS("Groups read the source but were not named, and so do not move."),
  UNMOVABLE_GROUPS("Share groups or Streams-protocol groups read the source, and cannot be moved."),
  ALREADY_REORDERED("A group has already read keys out of order in the source."),
  COMMIT_METADATA("A group's commit metadata differs between partitions."),
  SETTING_NOT_HELD("The cluster refuses an override that the copy can go without."),
  SETTING_LEFT_OFF("A setting of the target was not restored."),
  MESSAGE_FORMAT("The target has a newer message format than the source."),
  NO_TOPIC_IDS("The cluster gives topics no ids, so a re-created one is harder to notice."),

  CATCH_UP_REFUSED("A catch-up to a compacted target needs a choice, or cannot be made."),
  OVERTAKEN_KEYS("The target has received some keys of the late records since the cut-over."),
  LATE_RECORDS_SKIPPED("Late records of overtaken keys were left out, as the user chose."),
  SCHEMA_IDS("Records carry schema ids, which the other cluster's registry may not share."),
  REKEYED("Records get another key in the target."),
  COMPACTED_UNDER_NEW_KEY(
      "What compaction would remove from the target, once records have their new keys."),

  // Reading a cluster
  UNREADABLE("One topic of several could not be read."),
  TOPIC_GONE("A topic of the baseline, or one that was being watched, is no longer listed."),
  PARTIAL("Only a part of the topic was read."),
  OPEN_TRANSACTION("An open transaction hides the end of a partition."),
  THROTTLED("A broker's quota slowed kpart down."),
  CONFIGS_SKIPPED("The topic's settings could not be read."),
  TRUNCATED("More records were found than are listed."),
  PARTITIONS_READ("These are the partitions that find read."),
  OTHER_BOOTSTRAP_SERVERS(
      "A variable is set for other servers than the flags or client properties name."),
  SETTINGS_NOT_CARRIED_OVER(
      "Java's client has nothing like some of librdkafka's TLS or SASL settings."),
  UNUSED_FLAG("A flag was given that has no effect here."),

  // Watching
  WATCH_BEHIND("A watch has not caught up with a topic for a while, so its findings are late."),
  WATCH_GAP("A watch missed records, which were deleted or damaged before it could read them."),

  // Reading a file
  MANGLED_KEYS("The dump has lost the keys' bytes, so nothing is judged."),
  UNREADABLE_KEYS("Some keys could not be told from the headers before them."),
  NOT_UTF8("Some keys in the file are not UTF-8."),
  JOINED_KEYS("Binary keys were put together from several lines."),
  NO_PARTITION_COLUMN("The input does not say where its records are."),
  ASSUMED_LAYOUT("The file's header or columns had to be guessed."),
  EXPORT_LAYOUT("The file is another tool's export; the message says what that layout loses."),
  DECODED_KEYS("The file shows keys decoded, and they were turned back into bytes."),
  ABORTED_COUNTED(
      "A dump of log segments holds records of aborted transactions, which were counted."),
  AMBIGUOUS_NULL("The input prints a null key as it would some text."),
  AMBIGUOUS_TOMBSTONE("The input prints a tombstone as it would some text."),
  SKIPPED_LINES("Lines that are no records were skipped."),
  UNREAD_TIMES("The file's timestamps could not be read."),
  UNUSED_WEIGHTS("A column looks like weights, but was not used.");

  private final String meaning;

  FindingCode(String meaning) {
    this.meaning = meaning;
  }

  /** Returns it as reports spell it, such as "mixed-schemes". */
  public String code() {
    return Words.of(this);
  }

  public String meaning() {
    return meaning;
  }

  public Finding error(String message, @Nullable String fix) {
    return Finding.error(code(), message, fix);
  }

  public Finding warning(String message, @Nullable String fix) {
    return Finding.warning(code(), message, fix);
  }

  public Finding info(String message, @Nullable String fix) {
    return Finding.info(code(), message, fix);
  }

  /** Returns an error if there is harm, and otherwise a warning. */
  public Finding errorIf(boolean harmful, String message, @Nullable String fix) {
    return harmful ? error(message, fix) : warning(message, fix);
  }

  static Finding reworded(Finding finding, String message) {
    return new Finding(
        finding.code(), finding.severity(), message, finding.fix(), finding.subject());
  }

  public boolean isAmong(List<Finding> findings) {
    return findings.stream().anyMatch(finding -> finding.code().equals(code()));
  }
}
