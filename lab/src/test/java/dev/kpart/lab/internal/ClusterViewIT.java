package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

@Tag("slow")
class ClusterViewIT {
  private static final long START = 1_767_225_600_000L;
  private static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final Duration PATIENT = Duration.ofMinutes(1);
  private static final AtomicInteger READS = new AtomicInteger();
  private static volatile Duration timeout = PATIENT;
  private static Sandbox sandbox;
  private static LabServer lab;

  @RegisterExtension final Browser browser = new Browser();

  /** In orders, a second service with CRC-32 starts half way. Its neighbour has no fault. */
  @BeforeAll
  static void start() {
    sandbox = Sandbox.start();
    sandbox.createTopic("orders", 6);
    sandbox.createTopic("b-empty", 1);
    sandbox.createTopic("a-healthy", 3);
    List<ProducerRecord<byte[], byte[]>> byJava = new ArrayList<>();
    List<ProducerRecord<byte[], byte[]>> byCrc = new ArrayList<>();
    for (int i = 0; i < 6_000; i++) {
      byte[] key = (i % 200 == 0 ? MARKUP : "customer-" + i % 200).getBytes(UTF_8);
      CRC32 crc = new CRC32();
      crc.update(key);
      if (i >= 3_000 && i / 200 % 2 == 0) {
        byCrc.add(
            new ProducerRecord<>(
                "orders", (int) (crc.getValue() % 6), START + i * 1_000L, key, key));
      } else {
        byJava.add(new ProducerRecord<>("orders", null, START + i * 1_000L, key, key));
      }
      byJava.add(new ProducerRecord<>("a-healthy", key, key));
    }
    try (Producer<byte[], byte[]> java = sandbox.producer();
        Producer<byte[], byte[]> other = sandbox.producer()) {
      SharedBroker.send(java, byJava);
      SharedBroker.send(other, byCrc);
    }
    Sandbox.get(
        sandbox
            .admin()
            .alterConsumerGroupOffsets(
                "billing", Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(10)))
            .all());
    lab = start(ReadBudget.BYTES);
  }

  private static LabServer start(long checkBytes) {
    return LabServer.start(
        0,
        new LabCluster(
            () -> {
              READS.incrementAndGet();
              return Connection.open(sandbox.bootstrapServers(), Map.of(), timeout);
            },
            TableOptions.defaults(JsonKeys.NONE),
            checkBytes,
            " -b BROKER"));
  }

  @AfterAll
  static void stop() {
    lab.close();
    sandbox.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1280, 390})
  void fromTheWorstTopicEachViewIsOneStepAway(int width) throws IOException {
    browser.width(width);
    open("");
    assertThat(browser.texts("td a")).containsSubsequence("orders", "b-empty", "a-healthy");
    assertThat(browser.texts("tr")).anyMatch(row -> row.matches(".*billing [1-9][\\d,]+ .*"));
    assertThat((Long) browser.script("return all('.card')[0].querySelectorAll('td a').length"))
        .isEqualTo(2);
    assertThat(
            (Boolean) browser.script("return all('.card')[0].getBoundingClientRect().bottom < 600"))
        .as("all that needs attention is on the first screen")
        .isTrue();
    look("topics", width, "kpart check -b BROKER");

    browser.follow("td a", "Partitions over time");
    assertThat(browser.text("#over-time .legend")).contains("murmur2", "crc32");
    assertThat(browser.texts("#over-time .trail")).isNotEmpty();
    look("audit", width, "kpart audit -t orders --all-groups -b BROKER");

    browser.follow("#tab-skew", "Load per broker");
    look("skew", width, "kpart skew -t orders -b BROKER");

    browser.follow("#tab-grow", "The safe way");
    look("grow", width, "kpart grow -t orders --to 12 -b BROKER");

    browser.follow("#tab-find", "Type a key");
    browser.find("#cluster-key").sendKeys(MARKUP, Keys.ENTER);
    browser.shows("30 records");
    assertThat(browser.texts("main img")).isEmpty();
    look(
        "find",
        width,
        "kpart find -t orders --limit 500 --key-type string -b BROKER '" + MARKUP + "'");

    browser.follow("#tab-lag", "billing");
    browser.follow("td a", "no member");
    look("lag", width, "kpart lag --group billing -b BROKER");
  }

  @Test
  void theViewsShowThePeakAndRecommendACount() {
    open("#cluster?show=skew&topic=orders");
    browser.shows("records/s");
    open("#cluster?show=grow&topic=orders&rate=1,000,000");
    browser.shows("Keep 6 partitions");
    assertThat(browser.text(".command code")).contains("--consumer-rate 1000000");

    open("#cluster?show=grow&topic=orders&group=billing");
    assertThat(failure()).contains("No member of group", "Consumer rate").doesNotContain("--");
  }

  @Test
  void theDeployShowsWhereItHappened() {
    open("#cluster?show=audit&topic=orders");

    List<?> starts =
        (List<?>)
            browser.script(
                "return all('#over-time path[class^=series]').map(path => path.getBBox().x /"
                    + " path.ownerSVGElement.viewBox.baseVal.width)");

    assertThat(starts.stream().map(start -> Math.round(((Number) start).doubleValue() * 10)))
        .containsExactlyInAnyOrder(0L, 5L);
    assertThat(browser.texts(".times text")).containsExactly("00:30", "01:00", "01:30");
  }

  @Test
  void theCulpritHasOneColourInBothPictures() {
    open("#cluster?show=audit&topic=orders");
    browser.click("#over-time summary");

    assertThat(
            (List<?>)
                browser.script(
                    "return all('#over-time .series-5.swatch').map(one =>"
                        + " one.parentElement.innerText)"))
        .satisfiesExactly(
            scheme -> assertThat(scheme).asString().startsWith("crc32"),
            producer -> assertThat(producer).asString().endsWith(" 1,400"));
  }

  @Test
  void theExampleKeyLeadsToItsHistoryAndStaysOutOfTheAddress() {
    open("#cluster?show=audit&topic=orders");
    String key = browser.text(".findings a .key");

    browser.follow(".findings a:has(.key)", "30 records of key " + key);
    assertThat(browser.driver().getCurrentUrl())
        .endsWith("#cluster?show=find&topic=orders&type=string");

    browser.driver().navigate().refresh();
    browser.shows("30 records of key " + key);
    browser.driver().navigate().back();
    browser.shows("Partitions over time");
  }

  @Test
  void aPartOfAHistoryIsNotGreenAndTheCaretStays() {
    open("#cluster?show=find&topic=a-healthy&limit=5");
    browser.find("#cluster-key").sendKeys("customer-7", Keys.ENTER);
    browser.shows("Only the newest 5");

    assertThat(browser.texts(".verdict .badge.good")).isEmpty();
    assertThat(browser.text(".findings"))
        .contains("Records to show", "Only since")
        .doesNotContain("--");

    browser.press("7", Keys.ENTER);
    browser.shows("key customer-77");
  }

  @Test
  void aSampledTopicSaysSoAndCanBeReadWhole() throws IOException {
    try (LabServer sampling = start(60_000)) {
      browser.open(sampling, "");
      browser.photograph("sampled");
      assertThat(browser.texts("tr:has(.badge.good)")).noneMatch(row -> row.contains("a-healthy"));
      assertThat(browser.texts("tr"))
          .anyMatch(row -> row.startsWith("Sampled a-healthy") && row.contains("reads it all"));

      browser.find("[name=full]").click();
      browser.follow("#cluster-read", "kpart check --full");
      assertThat(browser.texts("tr:has(.badge.good)"))
          .anyMatch(row -> row.contains("a-healthy 3 6,000"));
    }
  }

  @Test
  void anEarlierReadShowsItsAgeAndLagIsAlwaysReadAgain() {
    open("#cluster?show=lag&topic=a-healthy");
    browser.follow("#tab-skew", "Load per broker");
    assertThat(browser.text(".verdict .age")).isEqualTo("Read just now. Read again");
    int reads = READS.get();

    browser.script("const later = Date.now() + 600_000; Date.now = () => later");
    browser.follow("#tab-lag", "No group");
    assertThat(READS).hasValue(reads + 1);
    browser.follow("#tab-skew", "Load per broker");
    assertThat(browser.text(".old .verdict .age")).matches("Read 1\\d minutes ago. Read again");
    assertThat(READS).hasValue(reads + 1);

    browser.follow("#cluster-again", "Read just now");
    assertThat(READS).hasValue(reads + 2);
  }

  @Test
  void whatAHintSuggestsIsTaken() {
    open("#cluster?topic=orders&by=producer&sequence=timestamp");
    assertThat(browser.texts(".command code"))
        .contains("kpart audit -t orders --all-groups -b BROKER");
  }

  @Test
  void theKeyboardReachesAViewAndItsAddressReopensIt() {
    open("");
    browser.tabTo("kpart audit -t orders --all-groups");
    browser.press(Keys.ENTER);
    browser.shows("Partitions over time");
    browser.tabTo("Grow");
    browser.press(Keys.ENTER);
    browser.shows("The safe way");
    browser.tabTo("Lag");
    browser.press(Keys.TAB, "18", Keys.ENTER);
    browser.shows("--to 18");

    browser.load(browser.driver().getCurrentUrl());

    browser.shows("--to 18");
    assertThat(
            Sandbox.get(sandbox.admin().describeTopics(List.of("orders")).allTopicNames())
                .get("orders")
                .partitions())
        .hasSize(6);
  }

  @Test
  void aViewWhoseRequestWasLostIsTheOneThatIsTriedAgain() {
    open("#cluster?show=skew&topic=orders");
    browser.script(
        "const real = fetch; window.fetch = () => { window.fetch = real; return Promise.reject(new"
            + " Error()); }");

    browser.find("#tab-find").click();
    assertThat(failure()).contains("did not get through");

    browser.follow(".failure button", "Type a key");
  }

  @Test
  void withoutTheTokenNothingOfTheClusterShows() {
    for (String token : List.of("", "?token=0123")) {
      browser.load(lab.address().replaceFirst("\\?.*", token) + "#cluster?topic=orders");

      assertThat(failure()).contains("with its token");
      assertThat(browser.text("main")).doesNotContain("customer-");
      assertThat(browser.console()).singleElement().asString().contains("403");
    }
  }

  @Test
  void thePageCannotNameAnotherCluster() {
    open("#cluster?bootstrap-server=127.0.0.1:1&b=127.0.0.1:1&profile=other&topic=orders");

    assertThat(browser.text(".headline")).contains("of 200 keys");
  }

  @Test
  void aWrongEntryOrTopicIsNamed() {
    open("#cluster?show=skew&topic=orders&since=soon");
    assertThat(failure()).contains("soon").doesNotContain("--");
    assertThat(browser.find("#cluster-since").getDomAttribute("aria-invalid")).isEqualTo("true");

    browser.find("#cluster-since").sendKeys(Keys.chord(Keys.CONTROL, "a"), "2026-01-01T01:00:00Z");
    browser.follow(".failure button", "2,400 records");
    assertThat(browser.texts("[aria-invalid]")).isEmpty();

    open("#cluster?topic=order");
    assertThat(failure()).contains("order");
  }

  @Test
  void aReadCanBeCancelledAndASilentClusterIsToldAndRecoveredFrom() {
    timeout = Duration.ofSeconds(4);
    sandbox.freeze(0);
    try {
      browser.load(lab.address() + "#cluster?topic=orders");
      Await.until("progress shows", () -> !browser.texts(".reading").isEmpty());
      browser.find("[data-cancel]").click();
      assertThat(failure()).isEqualTo("The read was cancelled.");

      browser.press(Keys.ENTER);
      Await.until("it fails", () -> failure().contains(sandbox.bootstrapServers()));
    } finally {
      sandbox.thaw(0);
      timeout = PATIENT;
    }

    browser.follow(".failure button", "Partitions over time");
    assertThat(browser.texts(".failure")).isEmpty();
  }

  private void open(String fragment) {
    browser.open(lab, fragment);
  }

  private String failure() {
    Await.until("a failure shows", () -> !browser.texts(".failure p").isEmpty());
    return browser.text(".failure p");
  }

  private void look(String view, int width, String command) throws IOException {
    browser.photograph(view + "-" + width);
    assertThat(browser.texts(".command code")).contains(command);
    assertThat(browser.texts(".result p:not(:has(a))"))
        .noneMatch(advice -> advice.matches("[^']* --[a-z].*"));
    assertThat(browser.scrollsSideways()).as(view).isFalse();
    assertThat(
            (Long)
                browser.script(
                    "return all('svg').filter(chart => chart.clientHeight > 600).length"))
        .as("charts taller than a screen")
        .isZero();
  }
}
