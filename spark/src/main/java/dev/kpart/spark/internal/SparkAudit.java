package dev.kpart.spark.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.audit.TopicAudit;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.findings.AuditWording;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.SchemaRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Reads a topic with Spark's Kafka source and runs core's audit on the shuffled shards. */
final class SparkAudit {
  private SparkAudit() {}

  /** The client properties include {@code bootstrap.servers}. */
  static TopicAudit run(
      SparkSession spark,
      Map<String, String> client,
      String topic,
      List<String> groups,
      @Nullable SchemaRegistry registry)
      throws InterruptedException {
    TopicSnapshot snapshot;
    try (Admin admin = Admin.create(new HashMap<String, Object>(client))) {
      snapshot = TopicSnapshot.take(admin, topic, groups);
    }
    DataFrameReader reader = spark.read().format("kafka");
    client.forEach((name, value) -> reader.option("kafka." + name, value));
    reader
        .option(
            "assign",
            Json.toString(
                Map.of(
                    topic,
                    IntStream.range(0, requireNonNull(snapshot.source().partitions()))
                        .boxed()
                        .toList())))
        .option("startingOffsets", snapshot.startingOffsets())
        .option("endingOffsets", snapshot.endingOffsets())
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
      return AuditWording.report(AuditFacts.of(shards));
    }
  }

  static ClusterStamp stamp(Map<String, String> client) throws InterruptedException {
    String servers = requireNonNull(client.get("bootstrap.servers"));
    try (Admin admin = Admin.create(new HashMap<String, Object>(client))) {
      return ClusterStamp.now(admin.describeCluster().clusterId().get(), servers);
    } catch (ExecutionException e) {
      throw new IncompleteException(
          "Cannot describe the cluster at " + servers + "; run this again.", e);
    }
  }
}
