package dev.kpart.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.Audit;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.hash.Recipe;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A seeded topic whose truth is known. Java's, librdkafka's and Sarama's placements are computed
 * without kpart; the rarer ones come from its schemes, which have their own vectors.
 */
final class GeneratedTopic {
  /** How a topic was written, with the finding that says so; null where there should be none. */
  enum Kind {
    HEALTHY(null),
    HOT_KEYS(null),
    STRAYS(null),
    MIRRORED("grown"),
    UNKNOWN_HASH("custom-placement"),
    ID_MODULO("custom-placement"),
    MIXED("mixed-schemes"),
    GROWN_ONCE("grown"),
    GROWN_TWICE("grown"),
    ROUND_ROBIN("keys-ignored"),
    STICKY("keys-ignored"),
    PINNED("pinned-partition"),
    SALTED("unstable-hash"),
    PERMUTED("permuted-partitions"),
    AVAILABLE("available-partitions"),
    SILENT("silent-partition"),
    OTHER_BYTE_ORDER("lookalike-keys"),
    DAMAGED("damaged-keys"),
    PLACEHOLDER("placeholder-key"),
    WRONG_PORT(null),
    SPARSE(null),
    EVERY_INT(null),
    RANDOM_BYTES(null),
    WORDS(null);

    final String cause;

    Kind(String cause) {
      this.cause = cause;
    }
  }

  /** A writer, and the keys that it wrote. */
  record Truth(Scheme scheme, int partitions, List<byte[]> keys) {
    /** Nothing can tell two schemes apart that place every one of these keys alike. */
    boolean is(InferredWriter writer) {
      return writer.partitions() == partitions
          && (writer.fits(scheme)
              || keys.stream()
                  .allMatch(
                      key ->
                          writer.scheme().partition(key, partitions)
                              == scheme.partition(key, partitions)));
    }

    @Override
    public String toString() {
      return scheme + "@" + partitions;
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Sent(byte[] key, int partition, long time) {}

  private static final int[] USUAL_COUNTS = {
    2, 3, 4, 5, 6, 6, 8, 10, 12, 12, 16, 20, 24, 30, 32, 48, 50, 64
  };

  /** Fixed, so that a new scheme does not change the topic that a seed stands for. */
  private static final int DRAWN_SCHEMES = 21;

  private static final int[] LARGE_COUNTS = {96, 100, 128, 200, 256, 500, 1000};

  final Kind kind;
  final int partitions;
  final int keyCount;
  final boolean timed;
  final List<Truth> truth = new ArrayList<>();

  /** The partition that the finding must name, if any. */
  String culprit;

  private final SplittableRandom random;
  private final List<Sent> sent = new ArrayList<>();
  private final int laps;
  private final boolean shuffled;
  private long now = StagedTopic.START;
  private long pause = 10;

  /** A scale above 1 gives the same kind of topic with so many times the keys. */
  GeneratedTopic(long seed, int scale) {
    this(seed, scale, List.of(Kind.values()).get((int) (seed % Kind.values().length)));
  }

  GeneratedTopic(long seed, int scale, Kind kind) {
    random = new SplittableRandom(seed);
    this.kind = kind;
    int count = random.nextInt(20) == 0 ? pick(LARGE_COUNTS) : pick(USUAL_COUNTS);
    partitions =
        Math.max(
            count,
            kind == Kind.GROWN_TWICE
                ? 4
                : kind == Kind.GROWN_ONCE
                        || kind == Kind.MIRRORED
                        || kind == Kind.AVAILABLE
                        || kind == Kind.PERMUTED
                    ? 3
                    : 2);
    // Mostly small, where the evidence is thin and mistakes are made.
    int size = random.nextInt(5_000);
    keyCount =
        scale
            * (size == 0
                ? 1_000_000
                : (int) (10 * Math.pow(size < 25 ? 10_000 : 300, random.nextDouble())));
    timed =
        random.nextBoolean() || kind == Kind.SILENT || kind == Kind.SPARSE || kind == Kind.SALTED;
    laps = keyCount > 100_000 ? 1 : 1 + random.nextInt(5);
    shuffled = random.nextBoolean();
    Scheme scheme = someScheme();
    Scheme other =
        Stream.generate(this::someScheme)
            .filter(some -> !some.equals(scheme))
            .findFirst()
            .orElseThrow();
    int lower = partitions > 2 ? lowerCount(partitions, kind == Kind.GROWN_TWICE ? 3 : 2) : 2;
    int lowest = lower > 2 ? lowerCount(lower, 2) : 2;
    double minority = Math.pow(0.01, random.nextDouble());
    write(scheme, other, lower, lowest, minority, random.split());
  }

  boolean hashedOverFewer(InferredWriter writer) {
    Truth usual = truth.isEmpty() ? null : truth.get(0);
    return kind == Kind.AVAILABLE && new Truth(usual.scheme, partitions - 1, usual.keys).is(writer);
  }

  TopicAudit audit() {
    Audit audit = Audit.of("generated", partitions);
    long[] ends = new long[partitions];
    for (Sent record : sent) {
      if (timed) {
        audit.add(record.key, record.partition, ends[record.partition]++, record.time, 10);
      } else {
        audit.add(record.key, record.partition);
      }
    }
    return audit.report();
  }

  @Override
  public String toString() {
    return "%s, %s keys like %s, %s laps%s, %s partitions, %s, by %s"
        .formatted(
            kind,
            keyCount,
            Key.of(sent.get(0).key),
            laps,
            shuffled ? " shuffled" : "",
            partitions,
            timed ? "timed" : "untimed",
            truth);
  }

  private void write(
      Scheme scheme,
      Scheme other,
      int lower,
      int lowest,
      double minority,
      SplittableRandom choices) {
    int run = 2 + choices.nextInt(200);
    int fixed = choices.nextInt(partitions);
    boolean alone = choices.nextBoolean();
    long salt = choices.nextLong();
    int firstId = choices.nextBoolean() ? 0 : choices.nextInt(1_000_000);
    IntFunction<byte[]> shape = someShape(choices.nextInt(kind == Kind.ID_MODULO ? 4 : 7));
    List<byte[]> keys = IntStream.range(firstId, firstId + keyCount).mapToObj(shape).toList();
    List<byte[]> some = keys.subList(0, Math.max(1, (int) (minority * keyCount)));
    switch (kind) {
      case HEALTHY -> hash(keys, scheme, partitions);
      case HOT_KEYS -> {
        hash(keys, scheme, partitions);
        hash(Collections.nCopies(keyCount / 2, keys.get(0)), scheme, partitions);
      }
      case STRAYS -> {
        hash(keys, scheme, partitions);
        for (int stray = choices.nextInt(5); stray >= 0; stray--) {
          byte[] key =
              alone
                  ? ("caf" + stray + "\u00e9").getBytes(UTF_8)
                  : keys.get(random.nextInt(keyCount));
          sent.add(new Sent(key, random.nextInt(partitions), now++));
        }
      }
      case MIRRORED -> hash(keys, scheme, lower);
      case UNKNOWN_HASH -> salted(keys, salt);
      case ID_MODULO -> {
        IdentityHashMap<byte[], Integer> ids = new IdentityHashMap<>();
        keys.forEach(key -> ids.put(key, firstId + ids.size()));
        send(keys, key -> ids.get(key) % partitions);
      }
      case MIXED -> {
        hash(keys, scheme, partitions);
        hash(some, other, partitions);
      }
      case GROWN_ONCE, GROWN_TWICE -> {
        if (kind == Kind.GROWN_TWICE) {
          hash(keys, scheme, lowest);
        }
        hash(keys, scheme, lower);
        hash(alone ? keys : some, scheme, partitions);
      }
      case ROUND_ROBIN -> send(keys, key -> sent.size() % partitions);
      case STICKY ->
          send(keys, key -> new SplittableRandom(salt + sent.size() / run).nextInt(partitions));
      case PINNED -> {
        if (!alone) {
          hash(keys, scheme, partitions);
        }
        send(alone ? keys : some, key -> fixed);
      }
      case SALTED ->
          IntStream.range(0, 2 + run % 4).forEach(start -> salted(keys, choices.nextLong()));
      case PERMUTED -> {
        List<Integer> listed = new ArrayList<>(IntStream.range(0, partitions).boxed().toList());
        while (listed.get(0) == 0) {
          Collections.shuffle(listed, new Random(choices.nextLong()));
        }
        hash(keys, scheme, partitions);
        send(alone ? keys : some, key -> listed.get(scheme.partition(key, partitions)));
      }
      case AVAILABLE -> {
        int down = alone ? partitions - 1 : fixed;
        culprit = "" + down;
        hash(keys, scheme, partitions);
        send(
            some,
            key ->
                IntStream.range(0, partitions)
                    .filter(p -> p != down)
                    .toArray()[scheme.partition(key, partitions - 1)]);
        hash(keys, scheme, partitions);
      }
      case SILENT -> {
        culprit = "" + fixed;
        pause = 3_600_000L / laps / keyCount + 1;
        hash(keys, scheme, partitions);
        int before = sent.size();
        hash(keys, scheme, partitions);
        sent.subList(before, sent.size()).removeIf(record -> record.partition == fixed);
      }
      case SPARSE -> {
        // After a bulk load only a few busy keys go on, and leave whole partitions idle.
        hash(keys, scheme, partitions);
        pause = 60_000;
        hash(keys.subList(0, Math.min(keyCount, 1 + run % (2 * partitions))), scheme, partitions);
        hash(Collections.nCopies(run, keys.get(0)), scheme, partitions);
      }
      case OTHER_BYTE_ORDER, EVERY_INT -> {
        // A range of multiples of 256, or one that reaches 65,536, holds its own reversals.
        int step = kind == Kind.EVERY_INT && alone ? 256 : 1;
        List<byte[]> ints =
            IntStream.range(0, keyCount)
                .mapToObj(i -> ByteBuffer.allocate(4).putInt((firstId + i) * step).array())
                .toList();
        hash(ints, scheme, partitions);
        if (kind == Kind.OTHER_BYTE_ORDER) {
          hash(
              ints.stream()
                  .limit(some.size())
                  .map(
                      key ->
                          ByteBuffer.allocate(4)
                              .putInt(Integer.reverseBytes(ByteBuffer.wrap(key).getInt()))
                              .array())
                  .toList(),
              scheme,
              partitions);
        }
      }
      case DAMAGED, RANDOM_BYTES -> {
        List<byte[]> binary =
            Stream.generate(() -> new byte[alone ? 16 : 4 << (run % 4)]).limit(keyCount).toList();
        binary.forEach(random::nextBytes);
        hash(binary, scheme, partitions);
        if (kind == Kind.DAMAGED) {
          hash(
              binary.stream()
                  .limit(some.size())
                  .map(key -> new String(key, UTF_8).getBytes(UTF_8))
                  .toList(),
              scheme,
              partitions);
        }
      }
      case PLACEHOLDER, WORDS -> {
        List<String> words =
            kind == Kind.WORDS
                ? List.of("NA", "nullable", "Nonesuch", "no", "0", "unknown-7")
                : List.of("null", "None", "undefined");
        hash(keys, scheme, partitions);
        hash(
            Collections.nCopies(some.size(), words.get(run % words.size()).getBytes(UTF_8)),
            scheme,
            partitions);
      }
      case WRONG_PORT ->
          hash(
              keys,
              Schemes.named(Recipe.Ports.ALL.get(choices.nextInt(Recipe.Ports.ALL.size())).name()),
              partitions);
    }
  }

  private void salted(List<byte[]> keys, long salt) {
    send(
        keys,
        key ->
            new SplittableRandom(
                    salt + ByteBuffer.wrap(key).hashCode() * 31L + Arrays.hashCode(key))
                .nextInt(partitions));
  }

  private void hash(List<byte[]> keys, Scheme scheme, int count) {
    ToIntBiFunction<byte[], Integer> client =
        scheme.equals(Schemes.MURMUR2)
            ? StagedTopic.JAVA
            : scheme.equals(Schemes.CRC32)
                ? StagedTopic.LIBRDKAFKA
                : scheme.equals(Schemes.FNV1A_ABS) ? StagedTopic.SARAMA : scheme::partition;
    if (truth.stream()
        .noneMatch(known -> known.scheme.equals(scheme) && known.partitions == count)) {
      truth.add(new Truth(scheme, count, keys));
    }
    send(keys, key -> client.applyAsInt(key, count));
  }

  private void send(List<byte[]> keys, ToIntFunction<byte[]> placement) {
    for (int i = 0; i < laps * keys.size(); i++) {
      byte[] key = keys.get(shuffled ? random.nextInt(keys.size()) : i % keys.size());
      sent.add(new Sent(key, placement.applyAsInt(key), now += pause));
    }
  }

  private IntFunction<byte[]> someShape(int shape) {
    return id ->
        switch (shape) {
          case 0 -> ("" + id).getBytes(UTF_8);
          case 1 -> ("user-" + id).getBytes(UTF_8);
          case 2 -> ("cust-" + (10_000_000 + id + "").substring(1)).getBytes(UTF_8);
          case 3 -> ByteBuffer.allocate(Long.BYTES).putLong(id).array();
          case 4 -> ("order-" + id + "-eu1").getBytes(UTF_8);
          case 5 ->
              (Long.toString(random.nextLong() >>> 24, 36) + (id % 10 == 0 ? "\u00fc" : ""))
                  .getBytes(UTF_8);
          default -> new UUID(random.nextLong(), random.nextLong()).toString().getBytes(UTF_8);
        };
  }

  /** One in five is any scheme at all, far more than in practice. */
  private Scheme someScheme() {
    return Schemes.all().get(random.nextInt(random.nextInt(5) == 0 ? DRAWN_SCHEMES : 3));
  }

  private int lowerCount(int count, int least) {
    return random.nextBoolean() ? Math.max(least, count / 2) : random.nextInt(least, count);
  }

  private int pick(int[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
