package dev.kpart.plan;

/**
 * What one partition holds.
 *
 * @param partition the partition's number
 * @param records its records, with and without a key
 * @param keys its distinct keys
 * @param bytes the size of its keys, and of its values if the source gives them
 */
public record Load(int partition, long records, long keys, long bytes) {}
