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
    List<String> command =
        application(
            System.getProperty("java.home"), PlainProducer.class.getName(), clientVersion, topic);
    command.add("partitioner.class=dev.kpart.producer.SchemePartitioner");
    command.addAll(List.of(settings));
    assertThat(Run.of(command).stdin(String.join("\n", keys)).finish().expectExit(0).out())
        .startsWith(clientVersion + ".");
  }

  /** Returns how to run the same application on Java 11, which must compile it for itself. */
  static List<String> onJava11(int clientVersion, String topic) {
    String home = System.getenv("KPART_TEST_JDK11");
    Programs.require(home != null, "JDK 11 (KPART_TEST_JDK11)");
    assertThat(Run.of(home + "/bin/java", "--version").finish().out()).contains(" 11.");
    Path source = TARGET.resolveSibling("src/test/java/dev/kpart/producer/PlainProducer.java");
    return application(home, source.toString(), clientVersion, topic);
  }

  private static List<String> application(
      String javaHome, String main, int clientVersion, String topic) {
    String classpath =
        Stream.of(
                PATH,
                TARGET.resolve("dependency/kafka-clients-" + clientVersion + ".jar"),
                TARGET.resolve("dependency/slf4j-api.jar"))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    // Java 11 would take the compiled class in place of the source that it is given.
    if (!main.endsWith(".java")) {
      classpath += File.pathSeparator + TARGET.resolve("test-classes");
    }
    return new ArrayList<>(
        List.of(
            Path.of(javaHome, "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classpath,
            main,
            topic,
            "bootstrap.servers=" + SharedBroker.bootstrapServers()));
  }
}
