package dev.kpart.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The packaged jar, used as people use it. */
final class PluginJar {
  private static final Path TARGET = Programs.root().resolve("producer/target");
  static final Path PATH =
      TARGET.resolve("kpart-producer-" + System.getProperty("kpart.version") + ".jar");

  private PluginJar() {}

  /** Writes the keys from a JVM that has the jar, this major version of kafka-clients and SLF4J. */
  static void write(int clientVersion, String topic, List<String> keys, String... settings) {
    String classpath =
        Stream.of(
                PATH,
                TARGET.resolve("dependency/kafka-clients-" + clientVersion + ".jar"),
                TARGET.resolve("dependency/slf4j-api.jar"),
                TARGET.resolve("test-classes"))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classpath,
                PlainProducer.class.getName(),
                topic,
                "bootstrap.servers=" + SharedBroker.bootstrapServers(),
                "partitioner.class=dev.kpart.producer.SchemePartitioner"));
    command.addAll(List.of(settings));
    assertThat(Run.of(command).stdin(String.join("\n", keys)).finish().expectExit(0).out())
        .startsWith(clientVersion + ".");
  }
}
