package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.security.auth.SecurityProtocol.SASL_SSL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.Security;
import dev.kpart.testkit.internal.Acls;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/**
 * Three brokers with TLS and SASL. "reader" may read orders, only list payments, and see one group.
 */
@Tag("slow")
class SecuredClusterViewIT {
  private static Sandbox sandbox;
  private final AtomicInteger reads = new AtomicInteger();

  @RegisterExtension final Browser browser = new Browser();

  @BeforeAll
  static void start() {
    sandbox = Sandbox.builder().threeBrokers().secure().start();
    new Acls(sandbox, "reader")
        .allow(ResourceType.TOPIC, "orders", AclOperation.READ)
        .allow(ResourceType.TOPIC, "payments", AclOperation.DESCRIBE)
        .allow(ResourceType.GROUP, "billing", AclOperation.DESCRIBE);
    try (Producer<byte[], byte[]> producer = sandbox.producer()) {
      for (String topic : List.of("orders", "payments", "salaries")) {
        sandbox.createTopic(topic, 6);
        SharedBroker.send(
            producer,
            IntStream.range(0, 900)
                .mapToObj(i -> ("customer-" + i % 300).getBytes(UTF_8))
                .map(key -> new ProducerRecord<>(topic, key, key))
                .toList());
      }
    }
    for (String group : List.of("billing", "payroll")) {
      Sandbox.get(
          sandbox
              .admin()
              .alterConsumerGroupOffsets(
                  group, Map.of(new TopicPartition("orders", 0), new OffsetAndMetadata(10)))
              .all());
    }
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void eachViewShowsWhatTheLoginMayReadAndSaysWhatItMayNot() throws IOException {
    try (LabServer lab = labOf("reader")) {
      browser.open(lab, "");
      browser.photograph("restricted");
      assertThat(browser.text(".headline")).startsWith("Incomplete: could not read 1 topic.");
      assertThat(browser.texts(".verdict .badge.good")).isEmpty();
      assertThat(browser.text("main"))
          .contains("permission denied", "billing")
          .doesNotContain("salaries", "payroll", Security.PASSWORD);

      browser.follow("td a[href$='topic=orders']", "Each of 300 keys is in one partition");
      browser.follow("#tab-skew", "Load per broker");
      browser.follow("#tab-grow", "kpart grow -t orders --to 12");
      browser.follow("#tab-find", "Type a key");
      browser.find("#cluster-key").sendKeys("customer-7", Keys.ENTER);
      browser.shows("3 records of key customer-7");
      browser.follow("#tab-lag", "billing");

      int before = reads.get();
      browser.find(".frame p a").click();
      Await.until("the incomplete list is read again", () -> reads.get() > before);

      browser.open(lab, "#cluster?topic=payments");
      Await.until(
          "it is refused",
          () -> browser.texts(".failure p").toString().contains("permission denied"));
    }
  }

  @Test
  void aClusterWithNoTopicToSeeIsNoError() {
    try (LabServer lab = labOf("nobody")) {
      browser.open(lab, "");

      assertThat(browser.text(".headline")).contains("has no topic");
      assertThat(browser.texts(".failure")).isEmpty();
    }
  }

  private LabServer labOf(String user) {
    return LabServer.start(
        0,
        new LabCluster(
            () -> {
              reads.incrementAndGet();
              return Connection.open(
                  sandbox.bootstrapServers(SASL_SSL),
                  sandbox.clientProperties(SASL_SSL, user),
                  Duration.ofMinutes(1));
            },
            TableOptions.defaults(JsonKeys.NONE),
            ReadBudget.BYTES,
            " --profile prod"));
  }
}
