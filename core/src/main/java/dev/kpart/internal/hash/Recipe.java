package dev.kpart.internal.hash;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a scheme is made of. */
public final class Recipe {
  private static final String MISTAKE = "a mistake: ";

  /**
   * The one list of schemes. The commonest come first, since the first of those that fit equally is
   * the one named. A released entry never changes.
   */
  public static final List<Recipe> LISTED =
      List.of(
          new Recipe(
              "murmur2", Hash.MURMUR2, Reduction.MASK, "Java, kafka-python, KafkaJS 2, franz-go"),
          new Recipe(
              "crc32", Hash.CRC_32, Reduction.UNSIGNED, "librdkafka: kcat, confluent-kafka-*"),
          new Recipe(
              "fnv1a-abs", Hash.FNV1A, Reduction.ABS_AFTER, "Sarama, kafka-go Hash, Benthos"),
          new Recipe("murmur2-unsigned", Hash.MURMUR2, Reduction.UNSIGNED, "@platformatic/kafka"),
          new Recipe(
              "murmur2-signed-tail",
              Hash.MURMUR2_SIGNED_TAIL,
              Reduction.MASK,
              "ruby-kafka set to :murmur2"),
          new Recipe(
              "kafkajs-legacy",
              Hash.MURMUR2_KAFKAJS,
              Reduction.MASK,
              "KafkaJS 1, or 2 with LegacyPartitioner"),
          new Recipe(
              "crc32-consistent",
              Hash.CRC_32,
              Reduction.UNSIGNED,
              "ruby-kafka, librdkafka 'consistent'"),
          new Recipe("fnv1a-mask", Hash.FNV1A, Reduction.MASK, "Beats, Sarama's reference hash"),
          new Recipe(
              "fnv1a-unsigned",
              Hash.FNV1A,
              Reduction.UNSIGNED,
              "kafka-go < 0.3.1, franz-go SaramaHasher"),
          new Recipe(
              "hashcode-abs",
              Hash.STRING_HASH_CODE,
              Reduction.ABS_FIRST,
              "Spring Cloud Stream, Scala producer"),
          new Recipe(
              "hashcode-mask",
              Hash.STRING_HASH_CODE,
              Reduction.MASK,
              "Scala producer 0.8.0 and 0.8.1"),
          new Recipe(
              "kafka-node",
              Hash.STRING_HASH_CODE,
              Reduction.MASK_NONZERO,
              "kafka-node's keyed partitioner"),
          new Recipe(
              "bytehash-abs",
              Hash.ARRAY_HASH_CODE,
              Reduction.ABS_FIRST,
              "Scala ByteArrayPartitioner"),
          new Recipe(
              "bytehash-mask",
              Hash.ARRAY_HASH_CODE,
              Reduction.MASK,
              "Scala ByteArrayPartitioner 0.8.1"),
          new Recipe("phash2", Hash.PHASH2, Reduction.UNSIGNED, "brod (Erlang, Elixir)"),
          new Recipe(
              "murmur2-abs",
              Hash.MURMUR2,
              Reduction.ABS_AFTER,
              MISTAKE + "murmur2 with abs for the mask"),
          new Recipe(
              "crc32-abs", Hash.CRC_32, Reduction.ABS_AFTER, MISTAKE + "CRC-32 with Sarama's abs"),
          new Recipe(
              "murmur3-misport",
              Hash.MURMUR3_MISPORT,
              Reduction.MASK,
              MISTAKE + "MurmurHash3 as \"murmur2\""),
          new Recipe("jump", Hash.MURMUR2, Reduction.JUMP, "kpart's plug-in: jump consistent hash"),
          new Recipe(
              "murmur2-seed-0",
              Hash.MURMUR2_SEED_0,
              Reduction.UNSIGNED,
              MISTAKE + "murmur2 without Kafka's seed"),
          new Recipe(
              "murmur3-seed-0",
              Hash.MURMUR3_SEED_0,
              Reduction.UNSIGNED,
              MISTAKE + "a library's MurmurHash3"),
          new Recipe(
              "event-hubs",
              Hash.LOOKUP3,
              Reduction.ABS_AFTER,
              "Azure Event Hubs, by partition key"));

  /** Holds what few commands need, so that the others do not wait for it. */
  public static final class Ports {
    /** Every other pairing of a hash that people port with a way to deal with its sign. */
    public static final List<Recipe> ALL =
        Stream.of(
                Hash.MURMUR2,
                Hash.MURMUR2_SEED_0,
                Hash.MURMUR3_SEED_0,
                Hash.MURMUR3_MISPORT,
                Hash.CRC_32,
                Hash.FNV1A,
                Hash.STRING_HASH_CODE,
                Hash.ARRAY_HASH_CODE)
            .flatMap(
                hash ->
                    Stream.of(
                            Reduction.MASK,
                            Reduction.UNSIGNED,
                            Reduction.ABS_AFTER,
                            Reduction.FLOOR)
                        .map(sign -> port(hash, sign)))
            .filter(port -> LISTED.stream().noneMatch(port::isLike))
            .collect(Collectors.toUnmodifiableList());

    private Ports() {}
  }

  private final String name;
  private final Hash hash;
  private final Reduction reduction;
  private final String usedBy;

  private Recipe(String name, Hash hash, Reduction reduction, String usedBy) {
    this.name = name;
    this.hash = hash;
    this.reduction = reduction;
    this.usedBy = usedBy;
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static Recipe port(Hash hash, Reduction sign) {
    String rule = sign == Reduction.ABS_AFTER ? "abs" : word(sign);
    String stem =
        hash == Hash.CRC_32
            ? "crc32"
            : hash == Hash.STRING_HASH_CODE
                ? "hashcode"
                : hash == Hash.ARRAY_HASH_CODE ? "bytehash" : word(hash);
    return new Recipe(stem + "-" + rule, hash, sign, MISTAKE + hash.title() + " (" + rule + ")");
  }

  /** Finds a scheme by its own name or a client's, in any letter case. */
  public static Optional<Recipe> find(String name) {
    for (Recipe recipe : LISTED) {
      if (recipe.name.equalsIgnoreCase(name)) {
        return Optional.of(recipe);
      }
    }
    for (String[] client : ClientTable.ROWS) {
      if (client[0].equalsIgnoreCase(name)) {
        return find(client[ClientTable.SCHEME]);
      }
    }
    return Ports.ALL.stream().filter(port -> port.name.equalsIgnoreCase(name)).findFirst();
  }

  /** Looks behind a public scheme, which cannot name these internal types. */
  public static Recipe of(String scheme) {
    for (Recipe recipe : LISTED) {
      if (recipe.name.equals(scheme)) {
        return recipe;
      }
    }
    return Ports.ALL.stream().filter(port -> port.name.equals(scheme)).findFirst().orElseThrow();
  }

  public String name() {
    return name;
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
    return name.equals("crc32");
  }

  /** Whether this is a port gone wrong, which agrees with no client. */
  public boolean isMistake() {
    return usedBy.startsWith(MISTAKE);
  }

  /** The two absolute values differ on one hash in four billion. */
  private boolean isLike(Recipe other) {
    return hash == other.hash
        && (reduction == other.reduction
            || (reduction == Reduction.ABS_AFTER && other.reduction == Reduction.ABS_FIRST));
  }
}
