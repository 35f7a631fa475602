package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.table.Source.KeyBytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeInputTest {
  private static final int LINES = 60_000;

  private static String lines(IntFunction<String> line) {
    return IntStream.range(0, LINES).mapToObj(line).collect(Collectors.joining());
  }

  private static Read read(String text, int threads) {
    return Read.of(
        Read.input(text.getBytes(UTF_8)).table(null, Read.ONE_THREAD.withThreads(threads)));
  }

  @Test
  void givesTheSameForAnyNumberOfThreads() {
    String dump =
        lines(
            i ->
                "Partition:"
                    + i % 7
                    + "\tkey-"
                    + i % 1000
                    + (i < 30_000 ? "\tone\n" : "\ttwo\nlines\n"));

    Read read = read(dump, 1);

    assertThat(read.records()).isEqualTo(LINES);
    assertThat(read.keys()).hasSize(1000);
    assertThat(read.notes()).contains("30,000 lines (first on line 30002)");
    assertThat(read(dump, 5)).isEqualTo(read);
  }

  @Test
  void sharesCsvBetweenThreadsThoughCellsHoldLineEnds() {
    String csv =
        "partition,note,key\n"
            + lines(i -> i % 7 + ",\"5,x,\"\"y\"\"\n6,x,y\n\",key-" + i % 1000 + "\n");

    Read read = read(csv, 4);

    assertThat(read.records()).isEqualTo(LINES);
    assertThat(read.keys()).hasSize(1000);
    assertThat(read).isEqualTo(read(csv, 1));
    assertThatThrownBy(() -> read(csv + "x,y,z\n", 4))
        .hasMessageStartingWith("input, line 180002: ");
  }

  @Test
  void rejoinsBinaryKeysAcrossBlocks() {
    Read read = read(lines(i -> i % 7 + "\t\0\n\n" + (1_000_000 + i) + "\r\n"), 3);

    assertThat(read.keys()).hasSize(LINES).containsKey(Key.of("\0\n\n1059999\r"));
    assertThat(read.source().keyBytes()).isEqualTo(KeyBytes.EXACT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 6})
  void reportsTheFirstBadLine(int threads) {
    String dump = lines(i -> (i < 41_234 ? 0 : 999_999) + "\ta-key-that-fills-several-blocks\n");

    assertThatThrownBy(() -> read(dump, threads)).hasMessageStartingWith("input, line 41235: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a\nb",
        "0\ta\n1\t",
        "key,n\n\"",
        "Partition:0\ta\nPartition:1\t",
        "{\"partition\":0,\"key\":\"a\"}\n{"
      })
  void refusesAnEndlessLineWithoutReadingOn(String start) {
    long[] served = {0};
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] bytes, int offset, int length) {
            Arrays.fill(bytes, offset, offset + length, (byte) 'x');
            served[0] += length;
            return length;
          }
        };
    InputStream in =
        new SequenceInputStream(new ByteArrayInputStream(start.getBytes(UTF_8)), endless);

    assertThatThrownBy(() -> Read.of(new Input(in, "input", ReadOptions.DEFAULTS)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("line 2", "16 MB");
    assertThat(served[0]).isLessThan(17L << 20);
  }

  @Test
  void takesALineOfExactlyTheLimitAndNoLonger() throws IOException {
    String longest = "x".repeat(16 << 20);
    byte[] tooLong = Read.gzip(("a\n" + longest + "x\nb\n").getBytes(UTF_8));

    assertThat(Read.of("a\n" + longest + "\r\nb\n").records()).isEqualTo(3);
    assertThatThrownBy(() -> Read.of(Read.input(tooLong)))
        .hasMessageContainingAll("line 2", "16 MB");
  }

  @Test
  void readsEveryGzipMemberOfAPipeThatPauses() throws IOException {
    InputStream members =
        new SequenceInputStream(
            new ByteArrayInputStream(Read.gzip("a\n".getBytes(UTF_8))),
            new ByteArrayInputStream(Read.gzip("b\n".getBytes(UTF_8))));

    assertThat(Read.of(new Input(members, "input", ReadOptions.DEFAULTS)).texts())
        .containsExactly("a", "b");
  }

  @Test
  void refusesGzipThatIsCutOff() throws IOException {
    byte[] whole = Read.gzip(lines(i -> "key-" + i + "\n").getBytes(UTF_8));

    assertThatThrownBy(() -> Read.of(Read.input(Arrays.copyOf(whole, whole.length - 20))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("cut off");
  }
}
