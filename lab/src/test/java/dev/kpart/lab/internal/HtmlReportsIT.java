package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.audit.TopicAudit;
import dev.kpart.formats.internal.html.HtmlDrawer;
import dev.kpart.formats.internal.html.HtmlReport;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditLayout;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.forecast.KeyLists;
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.grow.GrowthLayout;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.skew.KeyComparison;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.skew.SkewLayout;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.RecordSink;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.plan.Skew;
import dev.kpart.testkit.internal.Programs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The files of --html, opened from disk. They are tested here because the browser is. */
class HtmlReportsIT {
  private static final String MARKUP = "\"><img src=x onerror=alert(1)>&lt;";
  private static final List<Key> KH =
      IntStream.rangeClosed(1, 32).mapToObj(i -> Key.of("KH%02d".formatted(i))).toList();

  @RegisterExtension final Browser browser = new Browser();
  @TempDir private Path directory;

  @Test
  void auditShowsVerdictWritersLoadAndFixes() throws IOException {
    String dump =
        Files.readString(Programs.root().resolve("testdata/dumps/cc-ts-part-off-key-mixed.txt"));

    open(
        AuditLayout.of(
            new AuditReport(
                List.of(audit(dump, MARKUP), AuditReport.unreadable("other", "Forbidden."))),
            Map.of()));

    assertThat(browser.text(".subject")).isEqualTo("Fail " + MARKUP);
    assertThat(browser.texts("td")).contains("murmur2", "crc32");
    assertThat(browser.texts("td .bar")).hasSize(12);
    assertThat(browser.text(".fix")).contains("murmur2_random");
    assertThat(browser.text(".key")).startsWith("cust-");
    assertThat(browser.texts(".headline")).contains("Could not be read");
  }

  @Test
  void skewShowsAHotKeyAsText() throws IOException {
    List<Key> keys = new ArrayList<>(KH);
    keys.addAll(Collections.nCopies(96, Key.of(MARKUP)));

    open(SkewLayout.of(Skew.of(keys, Schemes.MURMUR2, 8)));

    assertThat(browser.texts(".figure .value")).startsWith("hot-key", "33", "75.0%");
    assertThat(browser.text(".key")).isEqualTo(MARKUP);
    assertThat(browser.text("[data-code=hot-key]")).contains(MARKUP);
  }

  @Test
  void growthShowsMovesMatrixAndSteps() throws IOException {
    open(growth(3, 6, 8));

    assertThat(browser.text(".headline")).contains("16 of 32 keys move");
    assertThat(browser.texts(".heat td")).startsWith("16", "28");
    assertThat(browser.texts("p")).contains("KH03: p0 to p3");
    assertThat(browser.text("main")).contains("--to 6 --execute");
  }

  @Test
  void auditShowsAGroupThatIsBehindAGrowth() throws IOException {
    List<GroupOffsets> groups = List.of(new GroupOffsets(MARKUP, Map.of()));
    try (KeyTable table = new KeyTable(TableOptions.defaults(JsonKeys.NONE), groups)) {
      try (RecordSink writer = table.newSink()) {
        for (int i = 0; i < 2 * KH.size(); i++) {
          byte[] key = KH.get(i % KH.size()).bytes();
          writer.add(
              key,
              0,
              key.length,
              Schemes.MURMUR2.partition(key, i < KH.size() ? 3 : 6),
              i,
              1_000L * i,
              1);
        }
      }
      open(
          AuditLayout.of(
              AuditWording.report(AuditFacts.of(table.seal(Source.topic("t", 6, groups)))), null));
    }

    assertThat(browser.texts("p"))
        .anyMatch(text -> text.startsWith(MARKUP + " AT RISK: 16 keys have unread records"));
  }

  @Test
  void comparedKeyColumnsStandSideBySide() throws IOException {
    try (KeyTable many = KeyLists.table(KH);
        KeyTable one = KeyLists.table(Collections.nCopies(32, Key.of("acme")))) {
      open(
          SkewLayout.of(
              KeyComparison.of(
                  List.of("tenant", MARKUP),
                  Stream.of(one, many)
                      .map(
                          column ->
                              SkewFacts.of(
                                  column, ForecastAssumptions.given(Schemes.MURMUR2, 8), List.of()))
                      .toList())));
    }

    assertThat(browser.text(".headline")).startsWith(MARKUP + " spreads 32 records most evenly");
    assertThat(browser.texts("tr")).contains("distinct keys 1 32");
  }

  private static TopicAudit audit(String dump, String name) {
    Input input =
        new Input(new ByteArrayInputStream(dump.getBytes(UTF_8)), name, ReadOptions.DEFAULTS);
    try (KeyTable table = input.table(12, TableOptions.defaults(JsonKeys.NONE))) {
      return AuditWording.report(AuditFacts.of(table));
    }
  }

  private void open(Layout report) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("report.html"),
            HtmlReport.of(
                new HtmlReport.Heading(
                    "kpart", "orders", null, null, Instant.EPOCH, "kpart audit -t orders"),
                new HtmlDrawer().draw(report)));
    browser.width(360);
    browser.driver().get(file.toUri().toString());
    assertThat(browser.script("return document.querySelector('script, img, link, [src], [href]')"))
        .isNull();
    assertThat(browser.scrollsSideways()).isFalse();
  }

  @Test
  void saysAtTheTopWhatItIsAbout() throws IOException {
    open(growth());

    assertThat(browser.text("header"))
        .contains("Topic orders", "Date 1970-01-01", "kpart audit -t orders");
  }

  @Test
  void longKeysThatDifferOnlyInTheMiddleReadDifferently() throws IOException {
    List<Key> keys = new ArrayList<>();
    for (String middle : List.of("eu", "us")) {
      keys.addAll(Collections.nCopies(500, Key.of("a".repeat(90) + middle + "z".repeat(90))));
    }

    open(SkewLayout.of(Skew.of(keys, Schemes.MURMUR2, 12)));

    assertThat(browser.texts("td .key")).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void skewNamesEachPartitionOfASplitKey() throws IOException {
    String dump = "key,partition\n" + "acme,1\n".repeat(30) + "acme,4\n".repeat(20) + "b,0\n";
    try (KeyTable table =
        new Input(new ByteArrayInputStream(dump.getBytes(UTF_8)), "dump.csv", ReadOptions.DEFAULTS)
            .table(6, TableOptions.defaults(JsonKeys.NONE))) {
      open(
          SkewLayout.of(
              SkewFindings.report(
                  SkewFacts.of(table, ForecastAssumptions.of(table, null), List.of()))));
    }

    assertThat(browser.texts("tr")).anyMatch(row -> row.matches(".* p1,p4 acme"));
  }

  private static Layout growth(Integer... crossed) {
    try (KeyTable keys = KeyLists.table(KH)) {
      GrowthFacts facts =
          GrowthFacts.of(keys, ForecastAssumptions.given(Schemes.MURMUR2, 3), 6, List.of(crossed));
      return GrowthLayout.of(GrowthFindings.advise(facts, List.of(), null, GrowthContext.NONE));
    }
  }
}
