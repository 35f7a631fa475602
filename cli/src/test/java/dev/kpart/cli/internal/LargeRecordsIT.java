package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory stays bounded whichever part of a record is large, and however well it compresses. */
@Tag("slow")
class LargeRecordsIT {
  @ParameterizedTest
  @CsvSource({"none, 1500", "zstd, 10"})
  void largeKeysNeedNoLargeHeap(String compression, int keys) {
    Traffic source = new Traffic(4, Map.of());
    for (int i = 0; i < 1500; i++) {
      byte[] key = Staging.bytes("k" + (i % keys) + "x".repeat(100_000));
      source.add(java(4).applyAsInt(key), source.clock() + i, key, new byte[1]);
    }
    source.send(Map.of("compression.type", compression));

    assertThat(onSmallHeap("audit -t " + source.topic).expectExit(0).out())
        .contains("1,500 records", "%,d keys".formatted(keys));
    onSmallHeap("find none -t " + source.topic).expectExit(1);
    assertThat(
            onSmallHeap(
                    "migrate --execute --settle 0s --scheme java -n 6 -t "
                        + source.topic
                        + " --to-topic "
                        + source.topic
                        + "-6")
                .expectExit(0)
                .out())
        .contains("verified 1,500 records");
  }

  @Test
  void largeCompressedValuesNeedNoLargeHeapEvenBesideHeaders() {
    Traffic source = new Traffic(2, Map.of());
    byte[] megabyte = new byte[1_000_000];
    Staging.customers(0, 400).stream()
        .map(Staging::bytes)
        .forEach(key -> source.add(java(2).applyAsInt(key), source.clock(), key, megabyte));
    source.send(Map.of("compression.type", "zstd"));

    assertThat(onSmallHeap("audit -t " + source.topic).expectExit(0).out()).contains("400 records");
    onSmallHeap("find cust-00004 -t " + source.topic).expectExit(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy"})
  void blamesTheTemporaryDirectoryWhenACodecCannotBeUnpacked(String codec, @TempDir Path temporary)
      throws IOException {
    Traffic source =
        new Traffic(1, Map.of()).add(50, java(1)).send(Map.of("compression.type", codec));
    Traffic plain = new Traffic(1, Map.of()).add(50, java(1)).send();
    Path unusable = Files.createFile(temporary.resolve("file"));

    for (String line :
        List.of(
            "audit -t " + source.topic,
            "migrate --execute --settle 0s --scheme java -n 2 --compression "
                + codec
                + " -t "
                + plain.topic
                + " --to-topic "
                + plain.topic
                + "-2")) {
      assertThat(run(line, "-Djava.io.tmpdir=" + unusable).expectExit(3).err())
          .contains("cannot be unpacked into " + unusable)
          .doesNotContain("check the cluster");
    }
  }

  private static Run.Result onSmallHeap(String line) {
    return run(line, "-Xmx128m");
  }

  private static Run.Result run(String line, String option) {
    return Run.kpart((line + " --timeout 1m -b " + SharedBroker.bootstrapServers()).split(" ", -1))
        .env("KPART_OPTS", option)
        .finish();
  }
}
