package dev.kpart.plan;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Words;
import dev.kpart.internal.unkeyed.ProducerKind;
import dev.kpart.internal.unkeyed.Traffic;
import dev.kpart.internal.unkeyed.UnkeyedSimulation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A seeded model of where one producer sends records that have no key. It assumes values of equal
 * size, no headers or compression, and brokers that keep up. Not thread-safe.
 *
 * <pre>{@code
 * UnkeyedModel.of(6, 100_000, 100).run().medianRun();          // 296
 * UnkeyedModel.of(6, 100_000, 100).rate(10).run().medianRun(); // 97
 * }</pre>
 *
 * <p>A value out of range gets an {@link IllegalArgumentException} that states the limit.
 */
public final class UnkeyedModel {
  private static final long MAX_RECORDS = 100_000_000;
  private static final int MAX_BYTES = 100_000_000;
  private static final int MAX_LINGER_MS = 900_000;
  private static final int MAX_TIMELINE = 10_000;

  private final int partitions;
  private final long records;
  private final int recordSize;
  private ProducerKind producer = ProducerKind.JAVA;
  private @Nullable Double rate;
  private @Nullable Integer batchSize;
  private @Nullable Integer lingerMs;
  private int brokers = 1;
  private long seed = 1;
  private int timelineLimit = 100;

  private UnkeyedModel(int partitions, long records, int recordSize) {
    this.partitions = partitions;
    this.records = records;
    this.recordSize = recordSize;
  }

  /**
   * Starts a model of today's Java producer sending one burst with its default settings.
   *
   * @param partitions at most 100,000
   * @param records at most 100 million; the time taken is proportional to it
   * @param recordSize the bytes in each value, at most 100 million
   */
  public static UnkeyedModel of(int partitions, long records, int recordSize) {
    Checks.analysablePartitionCount(partitions);
    checkRange("The number of records", records, 1, MAX_RECORDS);
    checkRange("The record size", recordSize, 0, MAX_BYTES);
    return new UnkeyedModel(partitions, records, recordSize);
  }

  /** Returns the names that {@link #producer} accepts, the default first. */
  public static List<String> producers() {
    return ProducerKind.names();
  }

  /** Chooses one of {@link #producers}. */
  public UnkeyedModel producer(String name) {
    producer = ProducerKind.named(name);
    return this;
  }

  /** Sends the records evenly spaced, from 0.001 to a billion a second, not in one burst. */
  public UnkeyedModel rate(double recordsPerSecond) {
    if (!(recordsPerSecond >= 0.001 && recordsPerSecond <= 1e9)) {
      throw new BadInputException(
          "The rate must be from 0.001 to 1,000,000,000 records a second, but is "
              + recordsPerSecond
              + "; leave it out for one burst.");
    }
    rate = recordsPerSecond;
    return this;
  }

  /** Sets {@code batch.size}, at most 100 million; otherwise the producer's default applies. */
  public UnkeyedModel batchSize(int bytes) {
    checkRange("batch.size", bytes, 0, MAX_BYTES);
    batchSize = bytes;
    return this;
  }

  /** Sets {@code linger.ms}, at most 900,000; otherwise the producer's default applies. */
  public UnkeyedModel lingerMs(int millis) {
    checkRange("linger.ms", millis, 0, MAX_LINGER_MS);
    lingerMs = millis;
    return this;
  }

  /** Sets how many brokers lead the partitions, in turn: 1 by default, at most 100,000. */
  public UnkeyedModel brokers(int count) {
    checkRange("The number of brokers", count, 1, Checks.MAX_PARTITIONS);
    brokers = count;
    return this;
  }

  /** Seeds the draws of the next partition. The default is 1. */
  public UnkeyedModel seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** Sets how many runs the report's timeline keeps: 100 by default, at most 10,000. */
  public UnkeyedModel timelineLimit(int runs) {
    checkRange("The timeline's length", runs, 0, MAX_TIMELINE);
    timelineLimit = runs;
    return this;
  }

  /** Sends the records. Equal settings give equal reports. */
  public UnkeyedReport run() {
    Traffic traffic =
        new Traffic(
            producer,
            partitions,
            records,
            recordSize,
            rate,
            Objects.requireNonNullElse(batchSize, producer.defaultBatchSize()),
            Objects.requireNonNullElse(lingerMs, producer.defaultLingerMs()),
            brokers,
            seed);
    return UnkeyedSimulation.run(traffic, timelineLimit);
  }

  private static void checkRange(String what, long value, long least, long most) {
    if (value < least || value > most) {
      throw new BadInputException(
          what
              + " must be from "
              + least
              + " to "
              + Words.number(most)
              + ", but is "
              + Words.number(value)
              + ".");
    }
  }
}
