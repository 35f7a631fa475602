package dev.kpart.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.formats.internal.text.Page;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditLayout;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.librdkafka.Librdkafka;
import dev.kpart.internal.properties.ClientProperties;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.report.ConnectionNotes;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The main class for spark-submit. Its flags and exit codes are those of {@code kpart audit}. */
@Command(
    name = "kpart-spark",
    sortOptions = false,
    description = "Audit one topic as a Spark job.",
    footer = "%nExample:%n  spark-submit kpart-spark.jar -b kafka:9092 -t orders --format json")
public final class AuditJob implements Callable<Integer> {
  private static final int PROBLEMS = 1;
  private static final int BAD_INPUT = 2;
  private static final int INCOMPLETE = 3;
  private static final Duration CLUSTER_TIMEOUT = Duration.ofMinutes(1);
  private static final Duration REGISTRY_TIMEOUT = Duration.ofSeconds(15);

  private enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = {"-b", "--bootstrap-server"},
      paramLabel = "HOST:PORT",
      required = true,
      description = "The cluster.")
  private String bootstrapServers;

  @Option(
      names = {"-t", "--topic"},
      paramLabel = "TOPIC",
      required = true,
      description = "The topic to read.")
  private String topic;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Say whether this consumer group reads keys out of order. Repeatable.")
  private List<String> groups = new ArrayList<>();

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "Java client properties, such as those for TLS and SASL.")
  private @Nullable Path commandConfig;

  @Option(
      names = {"-r", "--schema-registry"},
      paramLabel = "URL",
      description =
          "The schema registry (default: schema.registry.url among the client properties).")
  private @Nullable String registryUrl;

  @Option(
      names = "--sequence",
      paramLabel = "FIELD",
      description =
          "Check each key's order by a number or a time in header:NAME or value:/json/pointer.")
  private @Nullable String sequence;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private Format format = Format.TEXT;

  @SuppressWarnings("UnusedVariable") // Picocli acts on it.
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new AuditJob())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (e, cli, parsed) -> {
                  boolean explained =
                      e instanceof BadInputException || e instanceof IncompleteException;
                  // Spark has logged its own failures, with their secrets redacted.
                  cli.getErr()
                      .println(
                          "kpart: "
                              + (explained
                                  ? Words.escape(String.valueOf(e.getMessage()))
                                  : "The job failed with a "
                                      + e.getClass().getSimpleName()
                                      + "; Spark's log has the cause."));
                  return e instanceof BadInputException ? BAD_INPUT : INCOMPLETE;
                })
            .execute(args));
  }

  @Override
  public Integer call() {
    Map<String, String> client = clientProperties();
    RestRegistry registry = RestRegistry.named(registryUrl, client, REGISTRY_TIMEOUT);
    if (registry != null) {
      registry.check();
    }
    SparkOrder.Field field = field(sequence, registryUrl, Map.copyOf(client));
    Optional.ofNullable(field.get()).ifPresent(FieldFindings::requireShowable);
    // Spark would log these as Kafka's settings.
    client
        .keySet()
        .removeIf(name -> name.matches("(schema\\.registry|basic\\.auth|bearer\\.auth)\\..*"));
    SparkSession spark = SparkSession.builder().appName("kpart audit " + topic).getOrCreate();
    AuditReport report;
    ClusterStamp stamp;
    try (Connection connection = Connection.open(bootstrapServers, client, CLUSTER_TIMEOUT)) {
      report =
          new AuditReport(
              List.of(SparkAudit.run(spark, connection, client, topic, groups, registry, field)));
      stamp = connection.stamp();
    } finally {
      spark.stop();
    }
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    switch (format) {
      case TEXT -> new Page(out, false).draw(AuditLayout.of(report).text(stamp.sentence()));
      case JSON -> Json.write(stamp, report, out);
    }
    out.flush();
    return report.hasProblems() ? PROBLEMS : 0;
  }

  /** A field of the value takes the registry to the executors, which need its schemas. */
  static SparkOrder.Field field(
      @Nullable String text, @Nullable String url, Map<String, String> client) {
    return text == null
        ? () -> null
        : () -> RecordFields.parse(text, RestRegistry.named(url, client, REGISTRY_TIMEOUT));
  }

  private Map<String, String> clientProperties() {
    Librdkafka.Translation given =
        Librdkafka.translate(
            commandConfig == null ? Map.of() : ClientProperties.read(commandConfig));
    ConnectionNotes.notCarriedOver(given.notCarriedOver())
        .ifPresent(note -> System.err.println(note.message()));
    Map<String, String> client = ClientProperties.usable(given.properties());
    client.put("bootstrap.servers", bootstrapServers);
    return client;
  }
}
