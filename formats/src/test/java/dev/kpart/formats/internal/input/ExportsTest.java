package dev.kpart.formats.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One topic in each tool's layout, held to kcat's dump of it. */
class ExportsTest {
  private static final Read REFERENCE = Read.of(Read.input(Read.export("reference.jsonl")));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "akhq.json",
        "hex.jsonl",
        "kaf.jsonl",
        "kafbat.json",
        "kafkactl.json",
        "redpanda-console.json",
        "rest-proxy.json",
        "rpk-lines.jsonl",
        "rpk-pretty.json",
        "spark.jsonl"
      })
  void findsEachKeyWhereKcatDoes(String file) {
    Read read = Read.of(Read.input(Read.export(file)));

    assertThat(read.keys()).hasSize(33).isEqualTo(REFERENCE.keys());
    assertThat(read.nullKeys()).isEqualTo(2);
    assertThat(read.source().showsPlacement()).isTrue();
  }
}
