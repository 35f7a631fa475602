package dev.kpart.producer;

import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The Go module, and a Sarama producer that uses it. */
final class GoPort {
  static final Path MODULE = Programs.root().resolve("go");
  static final Path SENDER = Programs.root().resolve("producer/src/test/go/send");

  private static final Path DEBIAN_GOPATH = Path.of("/usr/share/gocode");

  private GoPort() {}

  static Run go(String... args) {
    return Run.of(
            Stream.concat(Stream.of(Programs.require("go").toString()), Arrays.stream(args))
                .toList())
        .in(MODULE);
  }

  /** Debian's Sarama is not a module, so the port is linked into a GOPATH beside it. */
  static Run withSarama(String... args) throws IOException {
    Programs.require(
        Files.exists(DEBIAN_GOPATH.resolve("src/github.com/Shopify/sarama")), "Sarama");
    Path gopath = Programs.root().resolve("producer/target/gopath");
    Path link = Files.createDirectories(gopath.resolve("src/kpart.dev")).resolve("kpart");
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, link.getParent().relativize(MODULE));
    return go(args)
        .in(SENDER)
        .env("GO111MODULE", "off")
        .env("GOPATH", gopath + File.pathSeparator + DEBIAN_GOPATH);
  }

  static void write(String topic, List<String> keys) throws IOException {
    withSarama("run", "main.go", SharedBroker.bootstrapServers(), topic)
        .stdin(String.join("\n", keys))
        .finish()
        .expectExit(0);
  }
}
