package dev.kpart.testkit.internal;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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
          case SARAMA -> sarama(bootstrapServer, topic);
          case KAFKAJS -> kafkaJs(bootstrapServer, topic, "DefaultPartitioner");
          case KAFKAJS_LEGACY -> kafkaJs(bootstrapServer, topic, "LegacyPartitioner");
        };
    String rest = this == KCAT ? "\tv\n" : "\n";
    run.stdin(keys.stream().map(key -> key + rest).collect(joining())).finish().expectExit(0);
  }

  private static Run kcat(String server, String topic) {
    return Run.of(Programs.require("kcat").toString(), "-P", "-b", server, "-t", topic, "-K", "\t");
  }

  private static Run sarama(String server, String topic) {
    Path go = Programs.require("go");
    Programs.require(
        Files.exists(DEBIAN_GOPATH.resolve("src/github.com/Shopify/sarama")), "Sarama");
    return Run.of(go.toString(), "run", "main.go", server, topic)
        .in(directory("sarama"))
        .env("GO111MODULE", "off")
        .env("GOPATH", DEBIAN_GOPATH.toString());
  }

  private static Run kafkaJs(String server, String topic, String partitioner) {
    Path node = Programs.require("node");
    Path directory = directory("kafkajs");
    Programs.require(Files.exists(directory.resolve("node_modules/kafkajs")), "KafkaJS");
    return Run.of(node.toString(), "write.js", server, topic, partitioner).in(directory);
  }

  private static Path directory(String client) {
    return Programs.root().resolve("testkit/writers").resolve(client);
  }
}
