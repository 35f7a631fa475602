package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.Schemes;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Migration;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.Request.Registries;
import dev.kpart.cluster.internal.migrate.state.HashedPart;
import dev.kpart.formats.internal.csv.KeysCsv;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.migrate.MigrationLayout;
import dev.kpart.internal.migrate.MigrationReport;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "migrate",
    description = "Copy a topic to a new count, cluster or key, keeping its order.",
    footer = {
      "  kpart migrate -t orders --to-topic orders-24 -n 24 --group billing",
      "  kpart migrate -t orders --to-topic v2 -n 24 --precopy --follow --execute",
      "  kpart migrate -t orders --to-topic v2 -n 24 --all-groups --execute",
      "  kpart migrate -t orders --to-profile cloud -n 24 --rekey canonical"
    })
final class MigrateCommand implements Callable<Integer> {
  private enum Compression {
    NONE,
    LZ4,
    SNAPPY,
    ZSTD,
    GZIP
  }

  @ParentCommand private Kpart kpart;

  @Option(
      names = {"-t", "--topic"},
      required = true,
      paramLabel = "TOPIC",
      description = "The source, which is never changed.")
  private String topic;

  @Option(
      names = "--to-topic",
      paramLabel = "TOPIC",
      description =
          "The target: a new topic, or an empty one. On another cluster it may be left out, and"
              + " keeps the source's name.")
  private @Nullable String toTopic;

  @Mixin private TargetClusterOptions toCluster;

  @Option(
      names = {"-n", "--partitions", "--to"},
      required = true,
      paramLabel = "N",
      description = "The target's partition count.")
  private int partitions;

  @Option(
      names = "--scheme",
      paramLabel = "NAME",
      description =
          "How the target's producers will hash: a scheme or a client. Needed unless the source's"
              + " keys leave only one answer.")
  private @Nullable String scheme;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "A consumer group to carry over. Repeatable.")
  private List<String> groups = new ArrayList<>();

  @Option(
      names = "--all-groups",
      description = "Carry over every group with offsets on the source.")
  private boolean allGroups;

  @Option(
      names = "--precopy",
      description = "Copy what can be copied while producers and consumers still run.")
  private boolean precopy;

  @Option(
      names = "--follow",
      description = "With --precopy: keep copying until the final run takes over.")
  private boolean follow;

  @Option(
      names = "--catch-up",
      description = "After the cut-over: copy the records that have reached the source since.")
  private boolean catchUp;

  @Option(
      names = "--overtaken",
      paramLabel = "ACTION",
      description =
          "With --catch-up: copy or skip the late records of keys that the target has received"
              + " since.")
  private Request.@Nullable Overtaken overtaken;

  @Option(
      names = "--accept-doubtful",
      description = "Cut over to a compacted target though the order of some keys cannot be known.")
  private boolean acceptDoubtful;

  @Mixin private RekeyOptions rekey;
  @Mixin private WriteOptions write;

  @Option(
      names = "--keys-out",
      paramLabel = "FILE",
      description = "Write the keys whose order cannot be known to this CSV file.")
  private @Nullable Path keysOut;

  @Option(
      names = "--window-suffix",
      paramLabel = "BYTES",
      description = "The Streams window at each key's end, not hashed (default: inferred).")
  private @Nullable Integer windowSuffix;

  @Option(
      names = "--key-layout",
      paramLabel = "NAME",
      description =
          "The layout of keys that are hashed in part, such as foreign-key-store (default:"
              + " inferred).")
  private @Nullable String keyLayout;

  @Option(
      names = "--compression",
      paramLabel = "TYPE",
      description =
          "For the copied records: lz4, zstd, snappy, gzip or none (default: as in the source).")
  private @Nullable Compression compression;

  @Option(
      names = "--transaction-records",
      paramLabel = "N",
      description = "The most records between two saves of the progress (default: 2000000).")
  private int transactionRecords = 2_000_000;

  @Mixin private ClusterOptions cluster;
  @Mixin private RegistryOption registry;
  @Mixin private ResourceOptions table;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    if (toTopic == null && !toCluster.isGiven()) {
      throw new BadInputException(
          "Name the target with --to-topic, or another cluster with --to-bootstrap-server.");
    }
    // So that a typo does not wait for the clusters.
    request(toCluster.isGiven(), null);
    TableOptions options = table.options().withCodecs(registry.codecs(cluster));
    Registries registries = toCluster.registries(options.codecs().registry(), cluster.timeout());
    OutputFile.check(keysOut, null);
    Terminal terminal = kpart.terminal();
    KeyDisplay display =
        keysOut == null ? KeyDisplay.BYTES : registry.display(cluster, topic, terminal);

    try (Connection connection = cluster.connect(terminal, table.maxRate());
        Connection other = toCluster.connect(terminal, cluster.timeout(), table.maxRate());
        Migration migration =
            new Migration(
                connection,
                requireNonNullElse(other, connection),
                request(isAnotherCluster(connection, other), registries),
                options,
                write.progress(terminal),
                status -> terminal.log(MigrationLayout.status(status)),
                terminal::warn)) {
      MigrationReport report = migration.run();
      format.print(terminal, cluster.stamp(), report, MigrationLayout::of, ReportCsv::write);
      if (format.format() == FormatOption.Format.CSV) {
        report.findings().forEach(terminal::warn);
      }
      if (keysOut != null) {
        OutputFile.write(
            keysOut, out -> migration.listDoubtfulKeys(KeysCsv.doubtful(out, display)));
      }
      return report.hasProblems() ? ExitCode.PROBLEMS : ExitCode.OK;
    }
  }

  private Request request(boolean otherCluster, @Nullable Registries registries) {
    String target = requireNonNullElse(toTopic, topic);
    return new Request(
        topic,
        target,
        otherCluster,
        partitions,
        scheme == null ? null : Schemes.named(scheme),
        hashedPart(),
        rekey.rekey(),
        groups,
        allGroups,
        mode(),
        overtaken,
        write.execute(),
        write.givenSettle(),
        acceptDoubtful,
        registries,
        transactionRecords,
        compression == null ? null : Words.of(compression),
        TopicInfo.STATE_PREFIX + target);
  }

  /** Two addresses may be one cluster's. */
  private static boolean isAnotherCluster(Connection source, @Nullable Connection target) {
    String id = source.stamp().cluster().id();
    return target != null && (id == null || !id.equals(target.stamp().cluster().id()));
  }

  private Request.Mode mode() {
    if (catchUp ? precopy : overtaken != null) {
      throw new BadInputException(
          "--catch-up does not go with --precopy, and --overtaken needs it.");
    }
    if (catchUp && !follow) {
      return Request.Mode.CATCH_UP;
    }
    if (follow && !precopy) {
      throw new BadInputException(
          "--follow repeats a precopy and never cuts over; add --precopy, or leave it out for the"
              + " final run.");
    }
    return follow ? Request.Mode.FOLLOW : precopy ? Request.Mode.PRECOPY : Request.Mode.FINAL;
  }

  private @Nullable HashedPart hashedPart() {
    if (windowSuffix != null && keyLayout != null) {
      throw new BadInputException(
          "--window-suffix and --key-layout both say what is hashed; give one of them.");
    }
    return windowSuffix != null
        ? new HashedPart(windowSuffix, null)
        : keyLayout != null ? HashedPart.ofLayout(keyLayout) : null;
  }
}
