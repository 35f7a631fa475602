package dev.kpart.benchmarks.internal;

import dev.kpart.Schemes;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** kpart's murmur2 beside Kafka's. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Murmur2Benchmark.KEYS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class Murmur2Benchmark {
  static final int KEYS = 128;

  @Param({"8", "17", "36", "63", "256"})
  public int length;

  private final byte[][] keys = new byte[KEYS][];

  @Setup
  public void makeKeys() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < KEYS; i++) {
      keys[i] = new byte[length];
      random.nextBytes(keys[i]);
    }
  }

  @Benchmark
  public int kpart() {
    int sum = 0;
    for (byte[] key : keys) {
      sum += Schemes.MURMUR2.hash(key, 0, key.length);
    }
    return sum;
  }

  @Benchmark
  public int kafka() {
    int sum = 0;
    for (byte[] key : keys) {
      sum += Utils.murmur2(key);
    }
    return sum;
  }
}
