package dev.kpart.internal.writers;

import dev.kpart.Scheme;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Summary;
import java.io.Serializable;
import java.util.function.Predicate;

/** A pass that counts the keys which pass a test. */
public final class KeyCount implements Summary<KeyCount> {
  /** It goes to Spark's executors with what it captures. */
  @FunctionalInterface
  public interface Test extends Predicate<KeyRows>, Serializable {}

  /** A count that has been sent back is only merged. */
  private final transient Test test;

  private long keys;

  private KeyCount(Test test) {
    this.test = test;
  }

  public static long of(Shards shards, Test test) {
    return shards.summarize(() -> new KeyCount(test)).keys;
  }

  /** Counts the keys that two schemes would put in different partitions. */
  public static long placedApart(Shards shards, Scheme one, Scheme other, int partitions) {
    Rule first = new Rule.Hashed(one, partitions, PlainKeys.CODEC);
    Rule second = new Rule.Hashed(other, partitions, PlainKeys.CODEC);
    return of(shards, key -> first.place(key) != second.place(key));
  }

  @Override
  public void add(KeyRows key) {
    keys += test.test(key) ? 1 : 0;
  }

  @Override
  public void merge(KeyCount other) {
    keys += other.keys;
  }
}
