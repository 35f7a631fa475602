package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source.KeyBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers are those of testdata/dumps/README.md, less what a dump's shape has lost. */
class RealDumpsTest {
  /** File, records, keys, null keys, split keys, columns, key bytes, notes. */
  private static final String READINGS =
      """
      cc-all-tricky.txt,                     19, 14,  4,  0, POTV, PRINTED, ambiguous-null ambiguous-tombstone doubtful-keys unreadable-keys skipped-lines
      cc-deprecated-property-java.txt,       36, 36,  0,  0, PV,   PRINTED, skipped-lines
      cc-key-only-java.txt,                  36, 36,  0,  0, V,    PRINTED, no-partition-column
      cc-novalue-sep-nullliteral-tricky.txt, 19, 16,  2,  0, P,    PRINTED, assumed-layout
      cc-part-key-avro-stringdeser.txt,      18, 16,  0,  2, PV,   MANGLED, mangled-keys
      cc-part-key-long-deser.txt,            18, 18,  0,  0, PV,   PRINTED, ''
      cc-part-key-long-raw.bin,              18, 18,  0,  0, PV,   PRINTED, ''
      cc-part-key-python.txt,                36, 36,  0,  0, PV,   PRINTED, ''
      cc-part-key-tricky.txt,                19, 15,  3,  0, PV,   PRINTED, ambiguous-null ambiguous-tombstone doubtful-keys skipped-lines
      cc-part-off-key-compact.txt,           26, 14,  0,  7, POV,  PRINTED, ambiguous-tombstone
      cc-ts-part-key-grown.txt,              36, 18,  0, 11, PTV,  PRINTED, ''
      cc-ts-part-off-key-mixed.txt,          36, 24,  0,  6, POTV, PRINTED, ''
      kcat-J-avro.jsonl,                     18, 18,  0,  0, POTV, EXACT,   ''
      kcat-J-grown.jsonl,                    36, 18,  0, 11, POTV, EXACT,   ''
      kcat-J-lat.jsonl,                       8,  8,  0,  0, POTV, EXACT,   ''
      kcat-J-long.jsonl,                     18, 18,  0,  0, POTV, EXACT,   ''
      kcat-J-mixed.jsonl,                    36, 24,  0,  6, POTV, EXACT,   ''
      kcat-J-tricky.jsonl,                   19, 16,  2,  0, POTV, EXACT,   ''
      kcat-pk-java.tsv,                      36, 36,  0,  0, P,    EXACT,   ''
      kcat-pk-kafka-python.tsv,              36, 36,  0,  0, P,    EXACT,   ''
      kcat-pk-long.bin,                      18, 18,  0,  0, P,    EXACT,   joined-keys
      kcat-pk-mixed.tsv,                     36, 24,  0,  6, P,    EXACT,   ''
      kcat-pk-nullkeys.tsv,                  26, 10, 16,  0, P,    EXACT,   ambiguous-null
      kcat-pk-python.tsv,                    36, 36,  0,  0, P,    EXACT,   ''
      kcat-pk-tiny.tsv,                       5,  5,  0,  0, P,    EXACT,   ''
      kcat-pk-tricky-Z.tsv,                  19, 14,  4,  0, P,    EXACT,   ambiguous-null
      kcat-pk-tricky.tsv,                    19, 14,  4,  0, P,    EXACT,   ambiguous-null
      """;

  /** File, count given, verdict, count reported, split keys, writers. */
  private static final String AUDITS =
      """
      cc-all-tricky.txt,                      , INCONCLUSIVE, 12,  0, murmur2/12
      cc-deprecated-property-java.txt,        , OK,           12,  0, murmur2/12
      cc-key-only-java.txt,                   , INCONCLUSIVE,   ,   , ''
      cc-novalue-sep-nullliteral-tricky.txt,  , OK,           12,  0, murmur2/12
      cc-part-key-avro-stringdeser.txt,       , INCONCLUSIVE,   ,   , ''
      cc-part-key-long-deser.txt,             , OK,           12,  0, murmur2/12
      cc-part-key-long-raw.bin,               , OK,           12,  0, murmur2/12
      cc-part-key-python.txt,                 , OK,           12,  0, crc32/12
      cc-part-key-tricky.txt,                 , INCONCLUSIVE, 12,  0, murmur2/12
      cc-part-off-key-compact.txt,            , PROBLEMS,      8,  7, murmur2/6 murmur2/8
      cc-ts-part-key-grown.txt,               , PROBLEMS,      8, 11, murmur2/6 murmur2/8
      cc-ts-part-off-key-mixed.txt,           , PROBLEMS,     12,  6, murmur2/12 crc32/12
      kcat-J-avro.jsonl,                      , PROBLEMS,     12,  0, murmur2/12
      kcat-J-grown.jsonl,                     , PROBLEMS,      8, 11, murmur2/6 murmur2/8
      kcat-J-lat.jsonl,                       , INCONCLUSIVE,   ,  0, ''
      kcat-J-long.jsonl,                      , OK,           12,  0, murmur2/12
      kcat-J-mixed.jsonl,                     , PROBLEMS,     12,  6, murmur2/12 crc32/12
      kcat-J-tricky.jsonl,                    , OK,           12,  0, murmur2/12
      kcat-pk-java.tsv,                       , OK,           12,  0, murmur2/12
      kcat-pk-kafka-python.tsv,               , OK,           12,  0, murmur2/12
      kcat-pk-long.bin,                       , OK,           12,  0, murmur2/12
      kcat-pk-mixed.tsv,                      , PROBLEMS,     12,  6, murmur2/12 crc32/12
      kcat-pk-nullkeys.tsv,                   , OK,           12,  0, murmur2/12
      kcat-pk-python.tsv,                     , OK,           12,  0, crc32/12
      kcat-pk-tiny.tsv,                       , INCONCLUSIVE,   ,  0, ''
      kcat-pk-tricky-Z.tsv,                   , OK,           12,  0, murmur2/12
      kcat-pk-tricky.tsv,                     , OK,           12,  0, murmur2/12
      """;

  private static Read read(String file) {
    return Read.of(Read.input(Read.dump(file)));
  }

  @Test
  void everyDumpHasItsAnswersHere() throws IOException {
    try (Stream<Path> files = Files.list(Read.dumps())) {
      List<String> rows =
          files
              .map(file -> file.getFileName() + ",")
              .filter(name -> !name.startsWith("README"))
              .toList();
      assertThat(READINGS).contains(rows);
      assertThat(AUDITS).contains(rows);
    }
  }

  @ParameterizedTest
  @CsvSource(textBlock = READINGS)
  void readsRecordsAndSaysWhatWasLost(
      String file,
      long records,
      int keys,
      long nullKeys,
      long split,
      String columns,
      KeyBytes bytes,
      String notes) {
    Read read = read(file);

    assertThat(read.records()).isEqualTo(records);
    assertThat(read.keys()).hasSize(keys);
    assertThat(read.nullKeys()).isEqualTo(nullKeys);
    assertThat(read.splitKeys()).isEqualTo(split);
    assertThat(
            read.source().columns().stream()
                .sorted()
                .map(c -> c.name().substring(0, 1))
                .collect(Collectors.joining()))
        .isEqualTo(columns);
    assertThat(read.source().keyBytes()).isEqualTo(bytes);
    assertThat(String.join(" ", read.codes())).isEqualTo(notes);
  }

  @ParameterizedTest
  @CsvSource(textBlock = AUDITS)
  void auditsWithoutBlamingAPartitionerForTheDump(
      String file, Integer given, Verdict verdict, Integer partitions, Long split, String writers) {
    try (KeyTable table = Read.input(Read.dump(file)).table(given, Read.ONE_THREAD)) {
      TopicAudit audit = AuditWording.report(AuditFacts.of(table));

      assertThat(audit.verdict()).isEqualTo(verdict);
      assertThat(audit.partitions()).isEqualTo(partitions);
      assertThat(audit.splitKeys()).isEqualTo(split);
      assertThat(
              audit.writers().stream()
                  .map(w -> w.scheme() + "/" + w.partitions())
                  .collect(Collectors.joining(" ")))
          .isEqualTo(writers);
      assertThat(audit.findings())
          .extracting(Finding::code)
          .doesNotContain("custom-placement", "keys-ignored");
    }
  }

  @Test
  void keepsTheBytesThatLookalikesAreFoundBy() {
    try (KeyTable table = Read.input(Read.dump("kcat-J-avro.jsonl")).table(12, Read.ONE_THREAD)) {
      assertThat(AuditWording.report(AuditFacts.of(table)).lookalikeKeys()).isEqualTo(9);
    }
  }

  @ParameterizedTest
  @CsvSource({"cc-part-off-key-compact.txt, 0 1 2 3 4 5 6 7", "kcat-J-tricky.jsonl, 1"})
  void keepsTombstones(String file, String deletedCustomers) {
    Set<String> deleted = new TreeSet<>();
    try (KeyTable table = Read.input(Read.dump(file)).table(null, Read.ONE_THREAD)) {
      table.visit(
          key -> {
            if (IntStream.range(0, key.size()).anyMatch(key::endsInTombstone)) {
              deleted.add(key.key().text().replace("cust-0000", ""));
            }
          });
    }

    assertThat(String.join(" ", deleted)).isEqualTo(deletedCustomers);
  }

  @Test
  void recoversTheSameLongsFromEveryShape() {
    Read exact = read("kcat-J-long.jsonl");
    ReadOptions longs = ReadOptions.DEFAULTS.withEncoder(KeyType.LONG::encode);
    Read typed = Read.of(Read.input("dump", Read.dump("cc-part-key-long-deser.txt"), longs));

    assertThat(exact.keys().keySet().stream().map(key -> ByteBuffer.wrap(key.bytes()).getLong()))
        .containsExactlyInAnyOrder(
            1L,
            9L,
            10L,
            13L,
            34L,
            92L,
            127L,
            128L,
            200L,
            201L,
            255L,
            256L,
            4242L,
            9974L,
            2570L,
            -1L,
            9007199254740993L,
            50089L);
    assertThat(read("kcat-pk-long.bin").keys()).isEqualTo(exact.keys());
    assertThat(read("cc-part-key-long-raw.bin").keys()).isEqualTo(exact.keys());
    assertThat(typed.keys()).isEqualTo(exact.keys());
    assertThat(typed.source().keyBytes()).isEqualTo(KeyBytes.EXACT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"kcat-J-tricky.jsonl", "cc-novalue-sep-nullliteral-tricky.txt"})
  void keepsNullEmptyAndTheWordNullApart(String file) {
    Read read = read(file);

    assertThat(read.rows("")).containsOnlyKeys(9);
    assertThat(read.rows("null")).containsOnlyKeys(11);
    assertThat(read.rows("NULL")).containsOnlyKeys(0);
    assertThat(read.rows("cust\t5")).containsOnlyKeys(4);
    assertThat(read.texts()).contains("cust-00007 ", "Partition:3", "NO_HEADERS", "Zoë-東京");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kcat-J-tricky.jsonl",
        "kcat-pk-tricky.tsv",
        "cc-all-tricky.txt",
        "cc-key-only-java.txt"
      })
  void readsTheSameAfterWindowsAndGzip(String file) throws IOException {
    String text = new String(Read.dump(file), ISO_8859_1);
    byte[] windows = (Head.raw("\ufeff") + text.replace("\n", "\r\n")).getBytes(ISO_8859_1);

    assertThat(Read.of(Read.input(Read.gzip(windows)))).isEqualTo(read(file));
  }
}
