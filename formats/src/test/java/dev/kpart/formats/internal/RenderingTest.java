package dev.kpart.formats.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.GroupState;
import dev.kpart.formats.internal.csv.Csv;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.formats.internal.text.Page;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RenderingTest {
  private final StringWriter out = new StringWriter();

  record Sample(
      Key key, List<Key> more, GroupState state, Instant at, Scheme scheme, Integer missing) {}

  @Test
  void aPageWrapsProseButNotCommandsAndEscapesEverything() {
    String command = "  " + "x ".repeat(50).strip();
    new Page(new PrintWriter(out), false)
        .draw(new Layout().labelled("FIX", "word ".repeat(30) + "\033[2J\n" + command));
    assertThat(out.toString().lines().toList())
        .hasSize(4)
        .endsWith("      \\x1b[2J", "      " + command);
    assertThat(out.toString().lines().limit(3)).allMatch(line -> line.length() <= Layout.WIDTH);
  }

  @Test
  void onlyTheLabelIsColoured() {
    new Page(new PrintWriter(out), true).draw(new Layout().labelled("FAIL", Tone.BAD, "text"));
    assertThat(out).hasToString("\033[1;31mFAIL\033[0m  text\n");
  }

  @Test
  void csvTextStaysText() {
    new Csv(out, "key,keyHex,n").row(Key.of("=1+1,\033"), -4);
    assertThat(out).hasToString("key,keyHex,n\n\"'=1+1,\\x1b\",3d312b312c1b,-4\n");
  }

  @Test
  void jsonCarriesHexBesideEachKeyAndNoRawControlCharacter() {
    String json =
        Json.toString(
            new Sample(
                Key.of("é\u009b"),
                List.of(Key.of(new byte[] {-1})),
                GroupState.AT_RISK,
                Instant.ofEpochMilli(1),
                Schemes.CRC32,
                null));
    assertThat(json.replaceAll("\\s", ""))
        .isEqualTo(
            "{\"key\":\"é\\u009b\",\"keyHex\":\"c3a9c29b\",\"more\":[{\"key\":\"0xff\",\"keyHex\":\"ff\"}],"
                + "\"state\":\"at-risk\",\"at\":\"1970-01-01T00:00:00.001Z\",\"scheme\":\"crc32\",\"missing\":null}");
  }
}
