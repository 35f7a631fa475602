package dev.kpart.testkit.internal;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Real clients other than Java's, each placing keys as it does by default. */
public enum ForeignWriter {
  KCAT,
  SARAMA,
  KAFKAJS,
  KAFKAJS_LEGACY;

  private static final Path DEBIAN_GOPATH = Path.of("/usr/share/gocode");

  /** Writes one record for each key, none of which may hold a tab or a line end. */
  public void write(String bootstrapServer, String topic, List<String> keys) {
    Run run =
        switch (this) {
          case KCAT -> kcat(bootstrapServer, topic);
          case SARAMA -> go("run", "main.go", bootstrapServer, topic);
          case KAFKAJS -> kafkaJs(bootstrapServer, topic, "DefaultPartitioner");
          case KAFKAJS_LEGACY -> kafkaJs(bootstrapServer, topic, "LegacyPartitioner");
        };
    String rest = this == KCAT ? "\tv\n" : "\n";
    run.stdin(keys.stream().map(key -> key + rest).collect(joining())).finish().expectExit(0);
  }

  private static Run kcat(String server, String topic) {
    return Run.of(Programs.require("kcat").toString(), "-P", "-b", server, "-t", topic, "-K", "\t");
  }

  static Run go(String... arguments) {
    Path go = Programs.require("go");
    Programs.require(
        Files.exists(DEBIAN_GOPATH.resolve("src/github.com/Shopify/sarama")), "Sarama");
    return Run.of(Stream.concat(Stream.of(go.toString()), Stream.of(arguments)).toList())
        .in(directory("sarama"))
        .env("GO111MODULE", "off")
        .env("GOPATH", DEBIAN_GOPATH.toString());
  }

  private static Run kafkaJs(String server, String topic, String partitioner) {
    return Run.of("node", script("write.js"), server, topic, partitioner);
  }

  static String script(String name) {
    Programs.require("node");
    Path directory = directory("kafkajs");
    Programs.require(Files.exists(directory.resolve("node_modules/kafkajs")), "KafkaJS");
    return directory.resolve(name).toString();
  }

  private static Path directory(String client) {
    return Programs.root().resolve("testkit/writers").resolve(client);
  }
}
