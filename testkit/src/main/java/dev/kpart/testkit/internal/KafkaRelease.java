package dev.kpart.testkit.internal;

import dev.kpart.sandbox.internal.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The releases that tests can start. Only the newest one's brokers see the tests' own classes. */
public enum KafkaRelease {
  /** With ZooKeeper, and so with one broker only. */
  V2_8_2,
  V3_9_1,
  V4_3_1;

  public Sandbox.Builder builder() {
    return switch (this) {
      case V2_8_2 -> Sandbox.builder().release(jars()).zooKeeper();
      case V3_9_1 -> Sandbox.builder().release(jars());
      case V4_3_1 -> Sandbox.builder();
    };
  }

  /** Such as "2.8.2". */
  @Override
  public String toString() {
    return name().substring(1).replace('_', '.');
  }

  private String jars() {
    Path list = Programs.root().resolve(Path.of("testkit/brokers", toString(), "target/classpath"));
    try {
      return Files.readString(list);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Maven has not listed Kafka " + this + "'s jars; build with -am.", e);
    }
  }
}
