package dev.kpart.formats.internal.input.read;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.writers.KeyOnPartition;
import dev.kpart.internal.writers.Odds;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An input's first keys as it shows them, each with its partition. How well a hash fits them says
 * how the keys must be read. It names no writer: the audit does that, from all the records.
 */
public final class KeySample implements RecordSink {
  private static final int MOST_PAIRS = 200;
  private static final int HIGHEST_COUNT = 256;
  private static final List<Scheme> COMMON =
      List.of(Schemes.MURMUR2, Schemes.CRC32, Schemes.FNV1A_ABS);

  private final Set<KeyOnPartition> pairs = new LinkedHashSet<>();
  private final Set<KeyOnPartition> repeated = new HashSet<>();

  @Override
  public void add(
      byte[] key, int start, int length, int partition, long offset, long time, int valueLength) {
    addWeighted(key, start, length, partition, 1);
  }

  @Override
  public void addWeighted(byte[] key, int start, int length, int partition, long records) {
    if (length > 0 && pairs.size() < MOST_PAIRS) {
      KeyOnPartition pair = new KeyOnPartition(Key.of(key, start, length), partition);
      if (!pairs.add(pair)) {
        repeated.add(pair);
      }
    }
  }

  public List<KeyOnPartition> pairs() {
    return List.copyOf(pairs);
  }

  /** Returns the first reading that all keys allow, unless a hash fits another one far better. */
  public KeyReading best(List<KeyReading> readings) {
    KeyReading usual = readings.get(0);
    KeyReading best =
        pairs.stream().allMatch(pair -> read(usual, pair) != null) ? usual : KeyReading.TEXT;
    double toBeat = Math.max(0, fit(best)) + Odds.SURE;
    for (KeyReading reading : readings) {
      double fit = fit(reading);
      if (fit > toBeat) {
        best = reading;
        toBeat = fit;
      }
    }
    return best;
  }

  /** Returns whether most keys come again and none in another of several partitions. */
  public boolean keepsToPartitions() {
    return 2 * repeated.size() > pairs.size()
        && pairs.stream().map(KeyOnPartition::key).distinct().count() == pairs.size()
        && pairs.stream().map(KeyOnPartition::partition).distinct().count() > 1;
  }

  /** Returns whether padding, or text inside, shows that the keys are not Base64 by accident. */
  public boolean isPlainlyBase64() {
    return pairs.stream().anyMatch(pair -> pair.key().toString().contains("="))
        || pairs.stream()
            .map(pair -> read(KeyReading.BASE64, pair))
            .allMatch(bytes -> bytes != null && !Bytes.isBinary(bytes, 0, bytes.length));
  }

  /** Returns whether any scheme places the keys, in any form, better than luck is likely to. */
  public boolean fitsAnyHash(KeyReading reading) {
    List<byte[]> keys = keys(reading);
    double forCommon = Math.max(Math.log(20), Math.min(Odds.SURE, keys.size() / 2.0));
    // A weak hash fits a part of any numbered values that were dealt round-robin.
    long partitions = pairs.stream().map(KeyOnPartition::partition).distinct().count();
    double forOthers = Math.max(Odds.SURE, 0.75 * keys.size() * Math.log((double) partitions));
    for (KeyCodec form : KeyCodecs.HASHED_FORMS) {
      for (Scheme scheme : Schemes.all()) {
        boolean common = form == PlainKeys.CODEC && COMMON.contains(scheme);
        if (fit(keys, scheme, form) > (common ? forCommon : forOthers)) {
          return true;
        }
      }
    }
    return false;
  }

  private double fit(KeyReading reading) {
    if (!reading.equals(KeyReading.TEXT)
        && pairs.stream().allMatch(pair -> read(reading, pair) == null)) {
      return Double.NEGATIVE_INFINITY;
    }
    List<byte[]> keys = keys(reading);
    return COMMON.stream()
        .mapToDouble(scheme -> fit(keys, scheme, PlainKeys.CODEC))
        .max()
        .orElseThrow();
  }

  /** Returns the logarithm of the odds against luck, at the partition count that fits best. */
  private double fit(List<byte[]> keys, Scheme scheme, KeyCodec form) {
    int[] partitions = pairs.stream().mapToInt(KeyOnPartition::partition).toArray();
    long[] hashes = keys.stream().mapToLong(key -> form.hash(scheme, key, 0, key.length)).toArray();
    int seen = 1 + Arrays.stream(partitions).max().orElse(0);
    double best = Double.NEGATIVE_INFINITY;
    for (int count = 2; count <= seen + HIGHEST_COUNT; count++) {
      int hits = 0;
      for (int i = 0; i < hashes.length; i++) {
        if (hashes[i] != KeyCodec.NO_HASH
            && scheme.reduce((int) hashes[i], count) == partitions[i]) {
          hits++;
        }
      }
      if (hits * count > hashes.length) {
        // Counts far from the highest partition are many, so each needs more evidence.
        double against = 2 * Math.log(1.0 + Math.abs(count - seen));
        best = Math.max(best, evidence(hits, hashes.length, count) - against);
      }
    }
    return best;
  }

  /** Chernoff's bound on the chance of so many hits, which unlike the chance cannot underflow. */
  private static double evidence(int hits, int keys, int count) {
    double share = (double) hits / keys;
    return hits * Math.log(share * count)
        + (hits == keys ? 0 : (keys - hits) * Math.log((1 - share) * count / (count - 1)));
  }

  private List<byte[]> keys(KeyReading reading) {
    return pairs.stream()
        .map(pair -> requireNonNullElse(read(reading, pair), pair.key().bytes()))
        .toList();
  }

  private static byte @Nullable [] read(KeyReading reading, KeyOnPartition pair) {
    return reading.read(pair.key().bytes(), 0, pair.key().length());
  }
}
