package dev.kpart.internal.hash;

import dev.kpart.Scheme;
import java.util.Locale;
import java.util.zip.CRC32;

/**
 * The one list of schemes: what each {@link Scheme} is made of. The commonest come first, since the
 * first of those that fit equally is the one named. A released entry never changes.
 */
public enum Recipe {
  MURMUR2(Hash.MURMUR2, Reduction.MASK, "Java, kafka-python, KafkaJS 2, franz-go"),
  CRC32(Hash.CRC_32, Reduction.UNSIGNED, "librdkafka: kcat, confluent-kafka-*"),
  FNV1A_ABS(Hash.FNV1A, Reduction.ABS_AFTER, "Sarama, kafka-go Hash, Benthos"),
  MURMUR2_UNSIGNED(Hash.MURMUR2, Reduction.UNSIGNED, "@platformatic/kafka"),
  MURMUR2_SIGNED_TAIL(Hash.MURMUR2_SIGNED_TAIL, Reduction.MASK, "ruby-kafka set to :murmur2"),
  KAFKAJS_LEGACY(Hash.MURMUR2_KAFKAJS, Reduction.MASK, "KafkaJS 1, or 2 with LegacyPartitioner"),
  CRC32_CONSISTENT(Hash.CRC_32, Reduction.UNSIGNED, "ruby-kafka, librdkafka 'consistent'"),
  FNV1A_MASK(Hash.FNV1A, Reduction.MASK, "Beats, Sarama's reference hash"),
  FNV1A_UNSIGNED(Hash.FNV1A, Reduction.UNSIGNED, "kafka-go < 0.3.1, franz-go SaramaHasher"),
  HASHCODE_ABS(Hash.STRING_HASH_CODE, Reduction.ABS_FIRST, "Spring Cloud Stream, Scala producer"),
  HASHCODE_MASK(Hash.STRING_HASH_CODE, Reduction.MASK, "Scala producer 0.8.0 and 0.8.1"),
  KAFKA_NODE(Hash.STRING_HASH_CODE, Reduction.MASK_NONZERO, "kafka-node's keyed partitioner"),
  BYTEHASH_ABS(Hash.ARRAY_HASH_CODE, Reduction.ABS_FIRST, "Scala ByteArrayPartitioner"),
  BYTEHASH_MASK(Hash.ARRAY_HASH_CODE, Reduction.MASK, "Scala ByteArrayPartitioner 0.8.1"),
  PHASH2(Hash.PHASH2, Reduction.UNSIGNED, "brod (Erlang, Elixir)"),
  MURMUR2_ABS(Hash.MURMUR2, Reduction.ABS_AFTER, "a mistake: murmur2 with abs for the mask"),
  CRC32_ABS(Hash.CRC_32, Reduction.ABS_AFTER, "a mistake: CRC-32 with Sarama's abs"),
  MURMUR3_MISPORT(Hash.MURMUR3_MISPORT, Reduction.MASK, "a mistake: MurmurHash3 as \"murmur2\""),
  JUMP(Hash.MURMUR2, Reduction.JUMP, "kpart's plug-in: jump consistent hash"),
  MURMUR2_SEED_0(
      Hash.MURMUR2_SEED_0, Reduction.UNSIGNED, "a mistake: murmur2 without Kafka's seed"),
  MURMUR3_SEED_0(Hash.MURMUR3_SEED_0, Reduction.UNSIGNED, "a mistake: a library's MurmurHash3");

  private final Hash hash;
  private final Reduction reduction;
  private final String usedBy;

  Recipe(Hash hash, Reduction reduction, String usedBy) {
    this.hash = hash;
    this.reduction = reduction;
    this.usedBy = usedBy;
  }

  /** Looks behind the public class, which cannot name these internal types. */
  public static Recipe of(Scheme scheme) {
    return valueOf(scheme.name().toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public Hash hash() {
    return hash;
  }

  public Reduction reduction() {
    return reduction;
  }

  public String usedBy() {
    return usedBy;
  }

  public boolean scattersEmptyKey() {
    return this == CRC32;
  }

  /** Whether this is a port gone wrong, which agrees with no client. */
  public boolean isMistake() {
    return usedBy.startsWith("a mistake");
  }
}
