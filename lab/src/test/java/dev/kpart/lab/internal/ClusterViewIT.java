package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.Connection;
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
  private static final Duration TIMEOUT = Duration.ofSeconds(4);
  private static Sandbox sandbox;
  private static LabServer lab;

  @RegisterExtension final Browser browser = new Browser();

  /** In orders, a second service with CRC-32 starts half way. Its neighbour has no fault. */
  @BeforeAll
  static void start() {
    sandbox = Sandbox.start();
    sandbox.createTopic("orders", 6);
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
    lab =
        LabServer.start(
            0,
            new LabCluster(
                () -> Connection.open(sandbox.bootstrapServers(), Map.of(), TIMEOUT),
                TableOptions.defaults(JsonKeys.NONE),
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
    assertThat(browser.texts("td a")).startsWith("orders", "a-healthy");
    look("topics", width, "kpart check -b BROKER");

    follow("td a", "Partitions over time");
    assertThat(browser.text("#over-time .legend")).contains("murmur2", "crc32");
    assertThat(browser.texts("#over-time .trail")).isNotEmpty();
    look("audit", width, "kpart audit -t orders --all-groups -b BROKER");

    follow("#tab-skew", "Load per broker");
    look("skew", width, "kpart skew -t orders -b BROKER");

    follow("#tab-grow", "The safe way");
    look("grow", width, "kpart grow -t orders --to 12 -b BROKER");

    follow("#tab-find", "Type a key");
    browser.find("#cluster-key").sendKeys(MARKUP, Keys.ENTER);
    shows("30 records");
    assertThat(browser.texts("main img")).isEmpty();
    look(
        "find",
        width,
        "kpart find -t orders --limit 500 --key-type string -b BROKER '" + MARKUP + "'");

    follow("#tab-lag", "billing");
    follow("td a", "no member");
    look("lag", width, "kpart lag --group billing -b BROKER");
  }

  @Test
  void theViewsShowThePeakAndRecommendACount() {
    open("#cluster?show=skew&topic=orders");
    shows("records/s");
    open("#cluster?show=grow&topic=orders&rate=1000000");
    shows("Keep 6 partitions");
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
  }

  @Test
  void theKeyboardReachesAViewAndItsAddressReopensIt() {
    open("");
    browser.tabTo("kpart audit -t orders --all-groups");
    browser.press(Keys.ENTER);
    shows("Partitions over time");
    browser.tabTo("Grow");
    browser.press(Keys.ENTER);
    shows("The safe way");
    browser.tabTo("Lag");
    browser.press(Keys.TAB, "18", Keys.ENTER);
    shows("--to 18");

    browser.load(browser.driver().getCurrentUrl());

    shows("--to 18");
    assertThat(
            Sandbox.get(sandbox.admin().describeTopics(List.of("orders")).allTopicNames())
                .get("orders")
                .partitions())
        .hasSize(6);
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
    open("#cluster?bootstrap-server=127.0.0.1:1&b=127.0.0.1:1&profile=other");

    assertThat(browser.texts("td a")).contains("orders");
  }

  @Test
  void aWrongEntryOrTopicIsNamed() {
    open("#cluster?show=skew&topic=orders&since=soon");
    assertThat(failure()).contains("soon").doesNotContain("--");
    assertThat(browser.find("#cluster-since").getDomAttribute("aria-invalid")).isEqualTo("true");

    open("#cluster?topic=order");
    assertThat(failure()).contains("order");
  }

  @Test
  void aReadCanBeCancelledAndASilentClusterIsToldAndRecoveredFrom() {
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
    }

    follow(".failure button", "Partitions over time");
    assertThat(browser.texts(".failure")).isEmpty();
  }

  private void open(String fragment) {
    browser.load(lab.address() + fragment);
    browser.settle();
  }

  private void follow(String selector, String expected) {
    browser.find(selector).click();
    shows(expected);
  }

  private void shows(String expected) {
    Await.until(expected + " shows", () -> browser.texts(".result").toString().contains(expected));
  }

  private String failure() {
    Await.until("a failure shows", () -> !browser.texts(".failure p").isEmpty());
    return browser.text(".failure p");
  }

  private void look(String view, int width, String command) throws IOException {
    browser.photograph(view + "-" + width);
    assertThat(browser.texts(".command code")).contains(command);
    assertThat(browser.scrollsSideways()).as(view).isFalse();
  }
}
