package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.RecordView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Any bytes give a result or a clear error. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InputPropertyTest {
  private static final List<String> PIECES =
      List.of(
          "\n",
          "\n",
          "\n",
          "\r\n",
          "\r",
          "\t",
          "\t",
          ",",
          ";",
          "|",
          " ",
          "\"",
          "\\",
          "{",
          "}",
          "[",
          ":",
          "0",
          "12",
          "99999999999999999999",
          "-",
          "a",
          "key",
          "partition",
          "offset",
          "timestamp",
          "topic",
          "null",
          "<NULL>",
          "Partition:",
          "Partition:1\t",
          "Offset:2\t",
          "CreateTime:",
          "NO_TIMESTAMP",
          "NO_HEADERS",
          "h:v",
          "\"headers\":[",
          "headers",
          "#",
          "]",
          "1e999",
          "| offset: 1 CreateTime: 1 keySize: ",
          "Key format: SESSION(",
          ", value: ",
          "% Headers: [",
          "% Reached",
          "\"key\":",
          "\"partition\":",
          "\\u",
          "d83d",
          "\0",
          "\u00ff",
          "\u00ef\u00bf\u00bd",
          "\u00ef\u00bb\u00bf",
          "\u001f\u008b\b");

  private final SplittableRandom random = new SplittableRandom(20261225);
  private int results;
  private int refusals;

  @Test
  void survivesPiecesOfEveryFormatInAnyOrder() {
    for (int i = 0; i < 6000; i++) {
      StringBuilder text = new StringBuilder();
      for (int pieces = random.nextInt(40); pieces > 0; pieces--) {
        text.append(piece());
      }
      read(text.toString());
    }
    assertThat(List.of(results, refusals)).allMatch(count -> count > 500);
  }

  @Test
  void survivesDamageToRealDumps() throws IOException {
    List<String> dumps =
        new ArrayList<>(
            List.of("topic,partition,offset,timestamp,key\nt,1,2,1798198396315,\"a\"\n".repeat(3)));
    for (Path directory : List.of(Read.dumps(), Read.dumps().resolveSibling("exports"))) {
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.filter(f -> !f.endsWith("README.md")).sorted().toList()) {
          dumps.add(Files.readString(file, ISO_8859_1));
        }
      }
    }
    for (int i = 0; i < 5000; i++) {
      StringBuilder text = new StringBuilder(dumps.get(i % dumps.size()));
      for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(text.length() + 1);
        text.replace(at, at + random.nextInt(random.nextInt(8) == 0 ? 2000 : 4), piece());
      }
      read(text.toString());
    }
    assertThat(List.of(results, refusals)).allMatch(count -> count > 200);
  }

  private String piece() {
    return random.nextInt(12) == 0
        ? String.valueOf((char) random.nextInt(256))
        : PIECES.get(random.nextInt(PIECES.size()));
  }

  private void read(String text) {
    InputFormat[] formats = InputFormat.values();
    ReadOptions options =
        switch (random.nextInt(8)) {
          case 0, 1, 2 -> ReadOptions.DEFAULTS.withFormat(formats[random.nextInt(formats.length)]);
          case 3 ->
              ReadOptions.DEFAULTS.withColumns(
                  List.of("1"), random.nextBoolean() ? "2" : null, null);
          case 4 -> ReadOptions.DEFAULTS.withEncoder(KeyType.STRING::encode);
          default -> ReadOptions.DEFAULTS;
        };
    try {
      Read.input("input", text.getBytes(ISO_8859_1), options)
          .keys(
              new Input.KeyListener() {
                @Override
                public void key(Key key) {}

                @Override
                public void caughtUp() {}
              });
      new InputRead(Read.input("input", text.getBytes(ISO_8859_1), options), false)
          .records(() -> RecordView::value, 1);
      results++;
    } catch (BadInputException e) {
      refusals++;
    } catch (RuntimeException e) {
      throw new AssertionError(options + " on " + Words.escape(text), e);
    }
  }
}
