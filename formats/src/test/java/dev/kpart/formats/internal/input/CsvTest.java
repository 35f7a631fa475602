package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.table.Source.Column;
import dev.kpart.internal.table.Source.KeyBytes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final ReadOptions WEIGHTED =
      ReadOptions.DEFAULTS.withColumns(List.of("customer id"), "n", null);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "customer id,n\n\"a,1\",3\nmüller,2\n",
        "\ufeffCustomer ID;N\r\na,1;3\r\nmüller;2\r\n",
        "N\tCUSTOMER_ID\n3\ta,1\n2\tmüller",
        "Export of Monday, 9:00\n\ncustomer id,n,note\n\"a,1\",3,\"two\nlines\"\n,,\n\nmüller,2\n",
        """
        sep=;
        Report;;
        customer id; n ;
        a,1;1.0;
        müller; 2;
        customer id; n ;
        a,1;2;
        unused;0;
        Total;5;
        (3 rows)
        """
      })
  void readsCsvAsPeopleSaveIt(String csv) {
    assertThat(Read.of("input", csv, WEIGHTED).keys())
        .isEqualTo(Map.of(Key.of("a,1"), Map.of(0, 3L), Key.of("müller"), Map.of(0, 2L)));
  }

  @Test
  void findsADumpsColumnsByTheirNames() {
    Read read =
        Read.of(
            """
            Topic,Partition,Offset,Timestamp,Key
            t,3,0,1798198396315,a
            t,4,0,2026-12-19T11:22:40Z,a
            t,1,0,,null
            t,2,0,,
            """);

    assertThat(read.keys()).isEqualTo(Map.of(Key.of("a"), Map.of(3, 1L, 4, 1L)));
    assertThat(read.nullKeys()).isEqualTo(2);
    assertThat(read.source().columns()).containsOnly(Column.PARTITION, Column.OFFSET, Column.TIME);
    assertThat(read.source().keyBytes()).isEqualTo(KeyBytes.PRINTED);
    assertThat(read.codes()).containsExactly("ambiguous-null", "unread-times");
  }

  @Test
  void takesColumnsByNumberWithOrWithoutAHeader() {
    ReadOptions numbered = ReadOptions.DEFAULTS.withColumns(List.of("2"), null, "1");
    Read bare = Read.of("input", "5,a\n6,b\n", numbered);
    Read headed = Read.of("input", "p,id\n5,a\n6,b\n", numbered);

    assertThat(bare.keys())
        .isEqualTo(Map.of(Key.of("a"), Map.of(5, 1L), Key.of("b"), Map.of(6, 1L)));
    assertThat(headed.keys()).isEqualTo(bare.keys());
    assertThat(headed.notes()).contains("Line 1 was read as the header");
  }

  @Test
  void keepsTheFirstKeyOfOneColumnWithoutAHeader() {
    assertThat(Read.of("keys.csv", "KH01\nKH02\n").texts()).containsExactly("KH01", "KH02");
    assertThat(Read.of("keys.csv", "customer\nKH01\n").texts()).containsExactly("KH01");
  }

  @Test
  void fillsOneTableForEachKeyColumnFromOneRead() {
    ReadOptions both = ReadOptions.DEFAULTS.withColumns(List.of("user", "tenant"), null, null);
    byte[] csv = "tenant,user\nacme,u1\nacme,u2\n".getBytes(UTF_8);

    List<Read> reads =
        Read.input("input", csv, both).tables(12, Read.ONE_THREAD).stream().map(Read::of).toList();

    assertThat(reads).extracting(Read::texts).containsExactly(List.of("u1", "u2"), List.of("acme"));
    assertThat(reads.get(1).rows("acme")).isEqualTo(Map.of(0, 2L));
    assertThat(reads.get(1).source().partitions()).isEqualTo(12);
  }

  @Test
  void pointsOutWeightsThatWereNotUsed() {
    assertThat(Read.of("key,Count\na,5\n").notes()).contains("--weight-column Count");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          customer id,n~a,1~b,"1,234"~   | line 3: The weight "1,234" is not a whole number
          customer id,n~a,1.000~         | line 2: The weight "1.000"
          customer id,n~a,-1~            | line 2: The weight "-1"
          customer id,n~a,1~b,c,2~       | line 3: The row has 3 cells where the first has 2
          customer id,n~a,1~"b,2~c,3~    | line 3: A quote is opened and never closed
          customer id,n~a,1~"b"x,2~      | line 3: This is not valid CSV
          id,n~a,1~                      | no column "customer id"; its header has "id" and "n"
          n,customer id,n~1,a,2~         | several columns named "n"
          """)
  void refusesWhatItCouldMisread(String csv, String message) {
    assertThatThrownBy(() -> Read.of("input", csv.replace('~', '\n'), WEIGHTED))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          acme\t900,000~beta\t100,000~ # line 1: The weight "900,000"
          acme;900,000~beta;100,000~ # thousands separator
          acme,600,000~beta,400,250~ # thousands separators
          acme,1,600,000~beta,400,250~gamma,1,000,000~ # thousands separators
          cust-1,~cust-2,7~cust-3,8~ # line 1: The weight ""
          acme,600,000~beta,7~ # thousands separators
          key,n,note~acme,600,000,~ # thousands separator
          key,n~a,1~b,2~Total,9~ # line 4: The last row starts with "Total"
          """)
  void refusesCountsThatItCouldMisread(String csv, String message) {
    ReadOptions numbered = ReadOptions.DEFAULTS.withColumns(List.of("1"), "2", null);
    assertThatThrownBy(() -> Read.of("input", csv.replace('~', '\n'), numbered))
        .hasMessageContaining(message);
  }

  @Test
  void aTabOrAHeaderSettlesWhichCommasPartColumns() {
    ReadOptions keyOnly = ReadOptions.DEFAULTS.withColumns(List.of("1"), null, null);
    ReadOptions weighted = ReadOptions.DEFAULTS.withColumns(List.of("1"), "2", null);
    assertThat(Read.of("input", "a1\t900,000\na2\t100,000\n", keyOnly).texts())
        .containsExactly("a1", "a2");
    assertThat(Read.of("input", "key,n,bytes\nacme,600,250\n", weighted).records()).isEqualTo(600);
    assertThat(Read.of("input", "eu|a,3\neu|b,4\n", weighted).texts())
        .containsExactly("eu|a", "eu|b");
  }

  @Test
  void aDumpsTotalIsNoRecordThoughAKeyMayReadSo() {
    String dump = "key,partition\ntotal,1\nb,2\n";
    assertThat(Read.of(dump).texts()).containsExactly("b", "total");
    assertThat(Read.of(dump + "Total,\n").records()).isEqualTo(2);
    assertThat(Read.of("partition,key\n1,a\nTotal,1\n").records()).isEqualTo(1);
    assertThatThrownBy(() -> Read.of(dump + "Total,3\n\n"))
        .hasMessageContaining("spreadsheet's total");
    assertThat(
            Read.of("input", dump + "Total,3\n", ReadOptions.DEFAULTS.withFormat(InputFormat.CSV))
                .records())
        .isEqualTo(3);
  }

  @Test
  void asksWhichOfSeveralColumnsIsTheKey() {
    assertThatThrownBy(() -> Read.of("a.csv", "user,tenant\nu1,acme\n"))
        .hasMessageContainingAll("--key-column", "\"user\" and \"tenant\"");
  }

  @Test
  void asksForTheCharsetOfAKeyThatIsNotUtf8() {
    assertThatThrownBy(() -> Read.of(Read.input("key;n\na;1\nmüller;2\n".getBytes(ISO_8859_1))))
        .hasMessageContainingAll("line 3", "--charset");
  }
}
