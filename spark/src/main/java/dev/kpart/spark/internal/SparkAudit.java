package dev.kpart.spark.internal;

import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicSnapshot;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.records.RecordField;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Reads a topic with Spark's Kafka source and runs core's audit on the shuffled shards. */
final class SparkAudit {
  private SparkAudit() {}

  /** The client properties are the connection's, and include {@code bootstrap.servers}. */
  static TopicAudit run(
      SparkSession spark,
      Connection connection,
      Map<String, String> client,
      String topic,
      List<String> groups,
      @Nullable SchemaRegistry registry,
      SparkOrder.Field sequence) {
    TopicSnapshot snapshot =
        TopicSnapshot.take(connection, topic, new GroupChoice(groups, false), ScanRange.ALL);
    DataFrameReader reader = spark.read().format("kafka");
    client.forEach((name, value) -> reader.option("kafka." + name, value));
    reader
        .option(
            "assign",
            Json.toString(
                Map.of(topic, IntStream.range(0, snapshot.topic().partitions()).boxed().toList())))
        .option("startingOffsets", offsets(snapshot, OffsetRange::from))
        // Spark's own "latest" would wait on an open transaction.

        .option("endingOffsets", offsets(snapshot, OffsetRange::to))
        .option("failOnDataLoss", true)
        .option("includeHeaders", true)
        .option("kafka.isolation.level", "read_committed")
        .option("kafka.allow.auto.create.topics", false);
    int tasks = Integer.parseInt(spark.conf().get("spark.sql.shuffle.partitions"));
    try (SparkShards shards =
        new SparkShards(
            reader.load().selectExpr(Segments.COLUMNS.toArray(String[]::new)).javaRDD(),
            snapshot.source(),
            new KeyCodecs(JacksonKeys.INSTANCE, registry),
            tasks)) {
      AuditFacts facts = AuditFacts.of(shards);
      RecordField field = sequence.get();
      TopicAudit audit =
          AuditWording.report(
              facts,
              field == null
                  ? OrderFacts.ofTimestamps(
                      shards,
                      facts.writers.totals,
                      filter -> SparkOrder.count(reader.load(), sequence, filter, tasks))
                  : OrderFacts.of(
                      field,
                      SparkOrder.count(reader.load(), sequence, null, tasks),
                      shards.source(),
                      facts.writers.totals));
      connection.requireUnchanged(snapshot.topic());
      return audit;
    }
  }

  private static String offsets(TopicSnapshot snapshot, Function<OffsetRange, Long> offset) {
    return Json.toString(
        Map.of(
            snapshot.topic().name(),
            snapshot.extent().ranges().stream()
                .collect(Collectors.toMap(range -> range.partition().partition(), offset))));
  }
}
