package dev.kpart;

import dev.kpart.internal.Checks;
import dev.kpart.internal.hash.Hash;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.internal.hash.Reduction;
import java.io.Serializable;
import java.util.Objects;

/**
 * How one family of clients places a key: a hash of its bytes, then a reduction of that hash to a
 * partition. Immutable and thread-safe. A scheme's placement never changes between releases.
 *
 * @see Schemes
 */
public final class Scheme implements Serializable {
  /** Stands for the partition where the client picks one at random. */
  public static final int RANDOM = -1;

  private static final long serialVersionUID = 1;

  private final String name;
  private final Hash hash;
  private final Reduction reduction;
  private final boolean scattersEmptyKey;
  private final String usedBy;

  Scheme(Recipe recipe) {
    name = recipe.name();
    hash = recipe.hash();
    reduction = recipe.reduction();
    scattersEmptyKey = recipe.scattersEmptyKey();
    usedBy = recipe.usedBy();
  }

  /** Returns the name that commands and settings know this scheme by, such as {@code murmur2}. */
  public String name() {
    return name;
  }

  /** Returns a few words on which clients use this scheme. */
  public String usedBy() {
    return usedBy;
  }

  /** Returns the key's partition, or {@link #RANDOM} for an empty key that the client scatters. */
  public int partition(byte[] key, int numPartitions) {
    return partition(key, 0, key.length, numPartitions);
  }

  /** The same for a key that is a slice of an array. Allocates nothing. */
  public int partition(byte[] array, int offset, int length, int numPartitions) {
    int partition = reduce(hash(array, offset, length), numPartitions);
    return length == 0 && scattersEmptyKey && numPartitions > 1 ? RANDOM : partition;
  }

  /** Returns the first step alone: the key's hash, which is the same at every partition count. */
  public int hash(byte[] array, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, array.length);
    return hash.of(array, offset, length);
  }

  /**
   * Returns the second step alone: the partition for a hash.
   *
   * @throws IllegalArgumentException if the count is below 1
   */
  public int reduce(int hash, int numPartitions) {
    return reduction.apply(hash, Checks.partitionCount(numPartitions));
  }

  /** Returns whether the client treats an empty key like no key, instead of hashing it. */
  public boolean scattersEmptyKey() {
    return scattersEmptyKey;
  }

  /** Returns each step from the key's bytes to its partition. */
  public Placement explain(Key key, int numPartitions) {
    byte[] bytes = key.bytes();
    int hashed = hash(bytes, 0, bytes.length);
    int partition = partition(bytes, numPartitions);
    return new Placement(
        key,
        this,
        numPartitions,
        hashed,
        hash.title(),
        reduction.title(),
        reduction.operand(hashed),
        reduction.formula(hashed, numPartitions),
        partition == RANDOM ? null : partition);
  }

  @Override
  public String toString() {
    return name;
  }

  private Object readResolve() {
    return Schemes.named(name);
  }
}
