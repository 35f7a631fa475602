package dev.kpart.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.Finding;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.cluster.internal.scan.TopicSnapshot;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.order.LateKeys;
import dev.kpart.internal.order.OrderCounts;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.order.OrderLog;
import dev.kpart.internal.order.SequenceField;
import dev.kpart.internal.records.ClientHint;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.spark.KafkaPartition;
import dev.kpart.testkit.internal.KeyTopics;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.utils.AppInfoParser;
import org.apache.kafka.common.utils.Utils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SparkAuditIT {
  private static SparkSession spark;

  @BeforeAll
  static void startSpark(@TempDir Path warehouse) {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.sql.warehouse.dir", warehouse.toString())
            .getOrCreate();
    KafkaPartition.register(spark);
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  private static List<ProducerRecord<byte[], byte[]>> records(
      String topic, int from, int to, String pattern, String value) {
    return IntStream.range(from, to)
        .mapToObj(
            i ->
                new ProducerRecord<>(
                    topic,
                    pattern.replace("#", "" + i).getBytes(UTF_8),
                    value == null ? null : value.getBytes(UTF_8)))
        .toList();
  }

  private static ProducerRecord<byte[], byte[]> placedByCrc32(
      ProducerRecord<byte[], byte[]> record) {
    CRC32 crc = new CRC32();
    crc.update(record.key());
    return new ProducerRecord<>(
        record.topic(), (int) (crc.getValue() % 8), record.key(), record.value());
  }

  @Test
  void theReportEqualsTheOneFromASingleMachine() throws InterruptedException {
    String topic =
        SharedBroker.topic(
            "spark", 6, Map.of("cleanup.policy", "compact", "min.compaction.lag.ms", "86400000"));
    SharedBroker.send(Map.of(), records(topic, 0, 3_000, "cust-#", "old"));
    SharedBroker.send(Map.of(), records(topic, 0, 200, "{\"id\":#,\"host\":\"a\"}", "v"));
    SharedBroker.get().growTopic(topic, 8);
    SharedBroker.send(Map.of(), records(topic, 0, 500, "cust-#", null));
    SharedBroker.send(Map.of(), records(topic, 0, 200, "{\"host\": \"a\", \"id\": #}", "v"));
    SharedBroker.send(
        Map.of(),
        records(topic, 1_000, 1_300, "cust-#", "new").stream()
            .map(SparkAuditIT::placedByCrc32)
            .toList());
    ProducerRecord<byte[], byte[]> repair =
        new ProducerRecord<>(
            topic,
            Utils.toPositive(Utils.murmur2("cust-7".getBytes(UTF_8))) % 6,
            "cust-7".getBytes(UTF_8),
            null);
    repair.headers().add(KeyRows.REPAIR_HEADER, new byte[0]);
    SharedBroker.send(Map.of(), List.of(repair));
    String group = SharedBroker.uniqueName("group");
    SharedBroker.commit(group, topic, Map.of(0, 100L, 6, 40L));

    try (KafkaProducer<byte[], byte[]> producer =
            SharedBroker.get()
                .producer(Map.of("transactional.id", topic, "transaction.timeout.ms", 600_000));
        Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      producer.initTransactions();
      for (boolean abort : List.of(true, false)) {
        producer.beginTransaction();
        records(topic, 0, 50, "uncommitted-#", "v")
            .forEach(record -> assertThat(producer.send(record)).isNotNull());
        producer.flush();
        if (abort) {
          producer.abortTransaction();
        }
      }
      TopicAudit onSpark =
          SparkAudit.run(
              spark,
              connection,
              Map.of("bootstrap.servers", SharedBroker.bootstrapServers()),
              topic,
              List.of(group),
              null,
              () -> null);

      try (KeyTable table =
          new TopicScan(connection, TableOptions.defaults(JacksonKeys.INSTANCE))
              .groups(new GroupChoice(List.of(group), false))
              .read(topic)) {
        assertThat(Json.toString(onSpark)).isEqualTo(reportOf(table));
      }
      assertThat(onSpark.records()).isEqualTo(4_201);
      assertThat(onSpark.findings())
          .extracting(Finding::code)
          .contains("grown", "mixed-schemes", "lookalike-keys", "zombie-keys");
    }
  }

  @Test
  void orderIsCheckedAsOnASingleMachine() {
    String topic = SharedBroker.topic("spark-order", 3);
    long now = System.currentTimeMillis();
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int version : List.of(1, 3, 2, 4)) {
      for (int key = 0; key < (version == 2 ? 40 : 100); key++) {
        records.add(
            new ProducerRecord<>(
                topic,
                null,
                now + version,
                ("k" + key).getBytes(UTF_8),
                ("{\"v\":" + version + "}").getBytes(UTF_8)));
        records
            .get(records.size() - 1)
            .headers()
            .add("host", (version == 2 ? "b" : "a").getBytes(UTF_8));
      }
    }
    SharedBroker.send(Map.of(), records);
    Map<String, String> client = Map.of("bootstrap.servers", SharedBroker.bootstrapServers());

    try (Connection connection = Connection.open(SharedBroker.bootstrapServers())) {
      for (String field : Arrays.asList("value:/v", null)) {
        OrderCheck order =
            SparkAudit.run(
                    spark,
                    connection,
                    client,
                    topic,
                    List.of(),
                    null,
                    AuditJob.field(field, null, Map.of()))
                .order();

        assertThat(order.outOfOrderRecords()).isEqualTo(40);
        assertThat(order.missingRecords()).isEqualTo(field == null ? null : Long.valueOf(60));
        assertThat(order.cause()).isEqualTo(OrderCheck.Cause.CONCURRENT_WRITERS);
      }
    }
  }

  private static String reportOf(KeyTable table) {
    AuditFacts facts = AuditFacts.of(table);
    return Json.toString(
        AuditWording.report(
            facts,
            OrderFacts.ofTimestamps(
                table,
                facts.writers.totals,
                filter -> lateRecords(table.source().name(), filter))));
  }

  /** Reads them as Spark's source shows them, without their batches. */
  private static OrderCounts lateRecords(String topic, LateKeys.Filter filter) {
    TableOptions options = TableOptions.defaults(JacksonKeys.INSTANCE).withThreads(1);
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers());
        OrderLog log = new OrderLog(new SequenceField(null, null), options)) {
      try (RecordVisitor toLog = log.newVisitor()) {
        RecordVisitor plain =
            record -> {
              record.producerId = RecordView.NO_PRODUCER;
              record.clientHint = ClientHint.NONE;
              record.batchFirstTime = -1;
              record.batchLastTime = -1;
              toLog.accept(record);
            };
        new TopicScan(connection, options)
            .read(topic, () -> RecordVisitor.only(filter, plain))
            .table()
            .close();
      }
      return log.count();
    }
  }

  @Tag("slow")
  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.kpart.testkit.internal.KeyTopics#all")
  void understandsTheSameKeysAsTheCommand(String file, JsonNode expected) {
    SchemaRegistry registry =
        RestRegistry.named(KeyTopics.registry(), Map.of(), Duration.ofMinutes(1));
    String topic = KeyTopics.load(file);
    TableOptions options =
        TableOptions.defaults(JacksonKeys.INSTANCE)
            .withCodecs(new KeyCodecs(JacksonKeys.INSTANCE, registry));
    try (Connection connection = Connection.open(SharedBroker.bootstrapServers());
        KeyTable table = new TopicScan(connection, options).read(topic)) {
      TopicAudit onSpark =
          SparkAudit.run(
              spark,
              connection,
              Map.of("bootstrap.servers", SharedBroker.bootstrapServers()),
              topic,
              List.of(),
              registry,
              () -> null);

      assertThat(onSpark.verdict() == Verdict.PROBLEMS)
          .isNotEqualTo(expected.get("healthy").asBoolean());
      assertThat(Json.toString(onSpark)).isEqualTo(reportOf(table));
    }
  }

  /**
   * On a Spark cluster the driver has the Kafka client that Spark's source brings, and not kpart's.
   */
  @Test
  void theDriverWorksWithSparksOlderKafkaClient() {
    String topic = SharedBroker.topic("old-client", 1);
    SharedBroker.write(topic, List.of("a", "b"));
    SharedBroker.commit(topic, topic, Map.of(0, 1L));
    String classPath =
        System.getProperty("java.class.path")
            .replaceFirst(
                "[^:]*kafka-clients-[\\d.]+\\.jar",
                Programs.root().resolve("spark/target/dependency/kafka-clients-3.jar").toString());

    Run.Result driver =
        Run.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                classPath,
                Driver.class.getName(),
                SharedBroker.bootstrapServers(),
                topic)
            .finish();

    assertThat(driver.expectExit(0).out())
        .contains("client 3.9.1: 1 group, end 2", "absent\" does not exist");
  }

  static final class Driver {
    public static void main(String[] args) {
      try (Connection connection = Connection.open(args[0])) {
        TopicSnapshot snapshot =
            TopicSnapshot.take(
                connection, args[1], new GroupChoice(List.of(args[1]), false), ScanRange.ALL);
        connection.requireUnchanged(snapshot.topic());
        System.out.printf(
            "client %s: %s group, end %s%n",
            AppInfoParser.getVersion(),
            snapshot.source().groups().size(),
            snapshot.extent().ranges().get(0).to());
        connection.describe("absent");
      } catch (BadInputException e) {
        System.out.println(e.getMessage());
      }
    }

    private Driver() {}
  }

  @Test
  void theSqlFunctionPlacesEachTypeAsKafkaDoes() {
    Row row =
        spark
            .sql(
                """
                select kafka_partition('KH01', 8, 'java'), kafka_partition(4242, 100, 'murmur2'),
                  kafka_partition(4242L, 100L, 'murmur2'), kafka_partition(binary('TT0124'), 15, 'librdkafka'),
                  kafka_partition('', 8, 'crc32'), kafka_partition(null, 8, 'java')
                """)
            .first();
    assertThat(IntStream.range(0, row.size()).mapToObj(row::get))
        .containsExactly(
            6,
            Utils.toPositive(Utils.murmur2(new IntegerSerializer().serialize("t", 4242))) % 100,
            Utils.toPositive(Utils.murmur2(new LongSerializer().serialize("t", 4242L))) % 100,
            9,
            null,
            null);
    assertThatThrownBy(() -> spark.sql("select kafka_partition(1.5, 8, 'java')").first())
        .rootCause()
        .hasMessageContaining("cast it");
  }
}
