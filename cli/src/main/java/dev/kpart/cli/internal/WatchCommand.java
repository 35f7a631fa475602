package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.cluster.internal.watch.ClusterWatch;
import dev.kpart.formats.internal.json.Json;
import dev.kpart.formats.internal.metrics.WatchMetrics;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Times;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.watch.WatchEvent;
import dev.kpart.internal.watch.WatchLayout;
import dev.kpart.internal.watch.WatchRequest;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "watch",
    description = {
      "Follow topics, and raise a finding as soon as keys go astray.",
      "Runs until Ctrl-C, joins no group, and serves metrics for Prometheus."
    },
    footer = {
      "  kpart watch -b localhost:9092 -t 'orders.*'",
      "  kpart watch -t '.*' --baseline kpart-baseline.json --port 9792 --format json"
    })
final class WatchCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON
  }

  @ParentCommand private Kpart kpart;

  @Option(
      names = {"-t", "--topic"},
      required = true,
      paramLabel = "REGEX",
      description = "A topic, or all whose whole name matches, now or later.")
  private String topic;

  @Mixin private SelectionOptions selection;
  @Mixin private SequenceOption sequence;
  @Mixin private PolicyOption policyFile;

  @Option(
      names = "--port",
      paramLabel = "P",
      description = "Serve /metrics on this port; 0 takes any free one.")
  private @Nullable Integer port;

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      description = "The address to serve it on (default: 127.0.0.1).")
  private @Nullable String bind;

  @Option(
      names = "--clear-after",
      paramLabel = "TIME",
      description = "How long a cause must be absent before its finding is cleared (default: 30s).")
  private String clearAfter = "30s";

  @Mixin private ClusterOptions cluster;
  @Mixin private RegistryOption registry;
  @Mixin private ResourceOptions resources;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (default), or json with one object on each line.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() {
    if (port == null ? bind != null : port < 0 || port > 0xffff) {
      throw new BadInputException("--port takes a number from 0 to 65535, and --bind needs it.");
    }
    Terminal terminal = kpart.terminal();
    // A registry that fails later is a finding, and must not end the watch.
    KeyCodecs codecs = registry.codecs(cluster).withOptionalRegistry();
    TopicPattern topics = selection.topics(topic);
    RecordField field = sequence.field(codecs.registry());
    Policy policy = policyFile.read(terminal, codecs.registry(), selection.expected(), field);
    WatchRequest request =
        new WatchRequest(
            topics,
            selection.expected(),
            field,
            selection.baseline(),
            policy,
            Times.duration("--clear-after", clearAfter, "1s", "24h"),
            resources.options().withCodecs(codecs));
    String address = requireNonNullElse(bind, "127.0.0.1");
    try (Connection connection = cluster.connect(terminal, resources.maxRate())) {
      topics.name().ifPresent(connection::describe);
      ClusterWatch watch = new ClusterWatch(connection, topics, request, this::print);
      try (WatchMetrics metrics =
          port == null ? null : new WatchMetrics(address, port, watch::status)) {
        terminal.log(connection.stamp().sentence());
        if (metrics != null) {
          terminal.log("Metrics are at http://" + address + ":" + metrics.port() + "/metrics");
        }
        policyFile.unused(policy, connection).forEach(terminal::warn);
        if (topics.listed(connection).isEmpty()) {
          terminal.log("No topic matches yet; the expression must match the whole name.");
        }
        watch.run();
      }
    }
    return ExitCode.OK;
  }

  private void print(WatchEvent event) {
    Terminal terminal = kpart.terminal();
    if (format == Format.JSON) {
      Json.writeLine(event, terminal.out());
      terminal.out().flush();
    } else {
      terminal.print(WatchLayout.of(event));
    }
  }
}
