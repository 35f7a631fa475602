package dev.kpart.internal.vectors;

import dev.kpart.Key;
import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.internal.hash.Hash;
import dev.kpart.internal.hash.Recipe;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One scheme's answers for the keys on which ports go wrong. The same on every run.
 *
 * @param scheme the scheme that was asked for
 * @param vectors one for each key and count
 */
public record Vectors(Scheme scheme, List<Vector> vectors) {
  /** Mostly not powers of two, at which a mistake with the sign bit cannot show. */
  public static final List<Integer> DEFAULT_COUNTS = List.of(1, 3, 7, 8, 12, 100);

  /** Past two of phash2's 12-byte blocks, and so past every tail of every hash. */
  private static final int EVERY_LENGTH_UP_TO = 25;

  /** Enough for an audit to tell two schemes apart that agree on half of all keys. */
  private static final int ORDINARY_KEYS = 100;

  private static final Set<Integer> EDGE_HASHES =
      Set.of(Integer.MIN_VALUE, Integer.MAX_VALUE, -1, 0);

  /** Each has one of those hashes under murmur2, CRC-32, FNV-1a or one of Java's hashCodes. */
  private static final List<String> EDGE_KEYS =
      List.of(
          "pub-5ofvC2GupSWi",
          "pub-7OmxOaS5kFnM",
          "pub-CYW4mP99lxaU",
          "pub-Dj36xxdfkNiZ",
          "pub-FDe_fKtOnuRq",
          "pub-K-8KnAFX6rjc",
          "pub-K-8KnAFX6rjd",
          "pub-QZDRAi8BV9BE",
          "pub-ROBksLeq-Ggy",
          "pub-YY6mXdRlla2n",
          "pub-YY6mXdRlla2o",
          "pub-a2zQ61NzNv8p",
          "pub-ceJ-hMqlrU1m",
          "pub-dem1-_wy53rt",
          "pub-ip-2Ruyo_GNH",
          "pub-uBQdT8cthZHU",
          "pub-uTv9_Dpfkvry",
          "pub-uTv9_Dpfkvrz",
          "pub-xPdJGCCZ7jwa",
          "pub-xPdJGCCZ7jwb");

  /**
   * One answer.
   *
   * @param partitions the partition count
   * @param hash the hash, before the sign is dealt with
   * @param partition the answer; null where the client picks at random
   * @param tests what a failure of this row points to
   */
  public record Vector(
      Key key, int partitions, int hash, @Nullable Integer partition, String tests) {}

  public Vectors {
    vectors = List.copyOf(vectors);
  }

  public static Vectors of(Scheme scheme, List<Integer> counts) {
    List<Vector> vectors = new ArrayList<>();
    keys(scheme)
        .forEach(
            (key, tests) -> {
              for (int count : counts) {
                Placement placed = scheme.explain(key, count);
                vectors.add(new Vector(key, count, placed.hash(), placed.partition(), tests));
              }
            });
    return new Vectors(scheme, vectors);
  }

  private static Map<Key, String> keys(Scheme scheme) {
    Map<Key, String> keys = new LinkedHashMap<>();
    keys.put(Key.of(""), "empty");
    for (int length = 1; length <= EVERY_LENGTH_UP_TO; length++) {
      keys.put(Key.of("abcdefghijklmnopqrstuvwxyz".substring(0, length)), "length-" + length);
    }
    for (String text : List.of("é", "café", "müller", "キー", "ключ", "🔑", "key-🔑")) {
      keys.put(Key.of(text), "utf-8");
    }
    // Clients that hash a string never see bytes that are not text.
    if (Recipe.of(scheme.name()).hash() != Hash.STRING_HASH_CODE) {
      binaryKeys(keys);
    }
    keys.put(Key.of("a\0b"), "zero-byte");
    keys.put(Key.of("0123456789".repeat(30)), "length-300");
    for (String text : EDGE_KEYS) {
      int hash = hash(scheme, text);
      if (EDGE_HASHES.contains(hash)) {
        keys.put(Key.of(text), String.format("hash-0x%08x", hash));
      }
    }
    Random random = new Random(1);
    for (int i = 0; i < ORDINARY_KEYS; i++) {
      String text = "user-" + Integer.toHexString(random.nextInt());
      keys.put(Key.of(text), hash(scheme, text) < 0 ? "negative-hash" : "positive-hash");
    }
    return keys;
  }

  /** Random's sequence is fixed by its specification. */
  private static void binaryKeys(Map<Key, String> keys) {
    Random random = new Random(2);
    for (int length = 1; length <= 2 * EVERY_LENGTH_UP_TO; length++) {
      byte[] bytes = new byte[(length + 1) / 2];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) (0x80 | random.nextInt(0x80));
      }
      keys.put(Key.of(bytes), "high-bytes");
    }
  }

  private static int hash(Scheme scheme, String text) {
    return scheme.explain(Key.of(text), 1).hash();
  }
}
