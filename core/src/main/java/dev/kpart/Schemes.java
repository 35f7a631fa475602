package dev.kpart;

import static dev.kpart.internal.hash.Reduction.ABS_AFTER;
import static dev.kpart.internal.hash.Reduction.ABS_FIRST;
import static dev.kpart.internal.hash.Reduction.JUMP;
import static dev.kpart.internal.hash.Reduction.MASK;
import static dev.kpart.internal.hash.Reduction.MASK_NONZERO;
import static dev.kpart.internal.hash.Reduction.UNSIGNED;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.hash.Hash;
import dev.kpart.internal.hash.Reduction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** The one list of schemes. */
public final class Schemes {
  /** The Java producer's default. */
  public static final Scheme MURMUR2 =
      scheme("murmur2", Hash.MURMUR2, MASK, "Java, kafka-python, KafkaJS 2, franz-go");

  /** The default of librdkafka and every client built on it. */
  public static final Scheme CRC32 =
      new Scheme("crc32", Hash.CRC_32, UNSIGNED, true, "librdkafka: kcat, confluent-kafka-*");

  /** Sarama's default. */
  public static final Scheme FNV1A_ABS =
      scheme("fnv1a-abs", Hash.FNV1A, ABS_AFTER, "Sarama, kafka-go Hash, Benthos");

  private static final List<Scheme> ALL =
      List.of(
          MURMUR2,
          CRC32,
          FNV1A_ABS,
          scheme("murmur2-unsigned", Hash.MURMUR2, UNSIGNED, "@platformatic/kafka"),
          scheme(
              "murmur2-signed-tail", Hash.MURMUR2_SIGNED_TAIL, MASK, "ruby-kafka set to :murmur2"),
          scheme(
              "kafkajs-legacy",
              Hash.MURMUR2_KAFKAJS,
              MASK,
              "KafkaJS 1, or 2 with LegacyPartitioner"),
          scheme("crc32-consistent", Hash.CRC_32, UNSIGNED, "ruby-kafka, librdkafka 'consistent'"),
          scheme("fnv1a-mask", Hash.FNV1A, MASK, "Beats, Sarama's reference hash"),
          scheme("fnv1a-unsigned", Hash.FNV1A, UNSIGNED, "kafka-go < 0.3.1, franz-go SaramaHasher"),
          scheme(
              "hashcode-abs",
              Hash.STRING_HASH_CODE,
              ABS_FIRST,
              "Spring Cloud Stream, Scala producer"),
          scheme("hashcode-mask", Hash.STRING_HASH_CODE, MASK, "Scala producer 0.8.0 and 0.8.1"),
          scheme(
              "kafka-node", Hash.STRING_HASH_CODE, MASK_NONZERO, "kafka-node's keyed partitioner"),
          scheme("bytehash-abs", Hash.ARRAY_HASH_CODE, ABS_FIRST, "Scala ByteArrayPartitioner"),
          scheme("bytehash-mask", Hash.ARRAY_HASH_CODE, MASK, "Scala ByteArrayPartitioner 0.8.1"),
          scheme("phash2", Hash.PHASH2, UNSIGNED, "brod (Erlang, Elixir)"),
          scheme(
              "murmur2-abs", Hash.MURMUR2, ABS_AFTER, "a mistake: murmur2 with abs for the mask"),
          scheme("crc32-abs", Hash.CRC_32, ABS_AFTER, "a mistake: CRC-32 with Sarama's abs"),
          scheme(
              "murmur3-misport",
              Hash.MURMUR3_MISPORT,
              MASK,
              "a mistake: MurmurHash3 as \"murmur2\""),
          scheme("jump", Hash.MURMUR2, JUMP, "kpart's plug-in: jump consistent hash"));

  private Schemes() {}

  /** Returns every scheme, the three commonest first. */
  public static List<Scheme> all() {
    return ALL;
  }

  /**
   * Finds a scheme by its own name or a client's, such as {@code sarama}, in any letter case.
   *
   * @throws IllegalArgumentException listing the valid names, if there is no such scheme
   */
  public static Scheme named(String name) {
    for (Scheme scheme : ALL) {
      if (scheme.name().equalsIgnoreCase(name)) {
        return scheme;
      }
    }
    List<String> clientNames = new ArrayList<>();
    for (Client client : Clients.all()) {
      Scheme scheme = client.scheme();
      if (client.name().equalsIgnoreCase(name)) {
        if (scheme == null) {
          throw new BadInputException(
              "'"
                  + client.name()
                  + "' ("
                  + client.setting()
                  + ") does not place records by their key; 'kpart clients "
                  + client.library()
                  + "' lists the settings that do.");
        }
        return scheme;
      }
      if (scheme != null && ALL.stream().noneMatch(s -> s.name().equals(client.name()))) {
        clientNames.add(client.name());
      }
    }
    throw new BadInputException(
        "Unknown scheme "
            + Key.of(name).quoted()
            + "; use one of "
            + ALL.stream().map(Scheme::name).collect(Collectors.joining(", "))
            + ", or a client: "
            + String.join(", ", clientNames)
            + ".");
  }

  private static Scheme scheme(String name, Hash hash, Reduction reduction, String usedBy) {
    return new Scheme(name, hash, reduction, false, usedBy);
  }
}
