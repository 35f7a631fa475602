package dev.kpart;

import org.jspecify.annotations.Nullable;

/**
 * The way from one key to its partition.
 *
 * @param key the serialized key
 * @param scheme the scheme applied
 * @param partitions the partition count
 * @param hash the hash, as a signed 32-bit value
 * @param hashFunction the hash function in words
 * @param signRule in words, what is done about a negative hash
 * @param masked the hash after that rule
 * @param formula the last step with its numbers, such as {@code 1348980580 % 8}
 * @param partition the result; null where the client picks at random
 */
public record Placement(
    Key key,
    Scheme scheme,
    int partitions,
    int hash,
    String hashFunction,
    String signRule,
    long masked,
    String formula,
    @Nullable Integer partition) {}
