package dev.kpart.testkit.internal;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Real consumers other than Java's. Each starts at the end where its group has no offset. */
public enum ForeignReader {
  KCAT,
  SARAMA,
  KAFKAJS;

  /** Starts a member, which appends "handled VALUE GROUP PARTITION" to a file for each record. */
  public Process start(String server, String group, List<String> topics, Path file)
      throws IOException {
    Stream<String> command =
        switch (this) {
          case KCAT ->
              Stream.of(
                  Programs.require("stdbuf").toString(),
                  "-oL",
                  Programs.require("kcat").toString(),
                  "-q",
                  "-f",
                  "handled %s " + group + " %p\n",
                  "-b",
                  server,
                  "-G",
                  group);
          case SARAMA -> {
            String program = file.resolveSibling("sarama").toString();
            ForeignWriter.go("build", "-o", program, "./read").finish().expectExit(0);
            yield Stream.of(program, server, group);
          }
          case KAFKAJS -> Stream.of("node", ForeignWriter.script("read.js"), server, group);
        };
    return new ProcessBuilder(Stream.concat(command, topics.stream()).toList())
        .redirectOutput(Redirect.appendTo(file.toFile()))
        .redirectError(Redirect.DISCARD)
        .start();
  }
}
