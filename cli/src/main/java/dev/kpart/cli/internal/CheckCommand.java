package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.audit.Verdict;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.check.ClusterCheck;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.formats.internal.json.BaselineJson;
import dev.kpart.formats.internal.metrics.CheckMetrics;
import dev.kpart.formats.internal.xml.CheckJunit;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Words;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.CheckLayout;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.check.CheckedCluster;
import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.table.TableOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "check",
    description = {
      "Check every topic and group, and list what needs attention.",
      "Reads small topics whole and samples large ones, with no side effects. Exits 1 if it finds"
          + " a problem that the baseline does not accept, and 3 if something could not be read."
    },
    footer = {
      "  kpart check -b localhost:9092",
      "  kpart check -b localhost:9092 --save-baseline kpart-baseline.json",
      "  kpart check -b localhost:9092 --baseline kpart-baseline.json --expect java",
      "  kpart check -b localhost:9092 --policy kpart-policy.yaml --format junit"
    })
final class CheckCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    CSV,
    PROMETHEUS,
    JUNIT
  }

  @ParentCommand private Kpart kpart;

  @Option(
      names = {"-t", "--topic"},
      paramLabel = "REGEX",
      description =
          "Only this topic, or those whose whole name matches (default: all but Kafka's own).")
  private String topic = ".*";

  @Mixin private SelectionOptions selection;
  @Mixin private PolicyOption policyFile;

  @Option(
      names = "--save-baseline",
      paramLabel = "FILE",
      description = "Accept today's partitioners and findings, by writing them to this file.")
  private @Nullable Path saveBaseline;

  @Option(names = "--full", description = "Read every record.")
  private boolean full;

  @Mixin private ObserveOption observe;
  @Mixin private ClusterOptions cluster;
  @Mixin private RegistryOption registry;
  @Mixin private ResourceOptions resources;
  @Mixin private HtmlOption html;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (default), json, csv, prometheus or junit.")
  private Format format = Format.TEXT;

  @Override
  public Integer call() {
    Terminal terminal = kpart.terminal();
    TopicPattern topics = selection.topics(topic);
    Duration length = observe.length();
    Scheme expected = selection.expected();
    TableOptions options = resources.options().withCodecs(registry.codecs(cluster));
    Baseline given = selection.baseline();
    Policy policy = policyFile.read(terminal, options.codecs().registry(), expected, null);
    OutputFile.check(saveBaseline, policyFile.file());
    html.check(selection.baselineFile(), "--save-baseline", saveBaseline);
    html.check(policyFile.file(), null);
    // Reading it first also keeps a file that is no baseline from being overwritten.
    Baseline replaced =
        saveBaseline != null && saveBaseline.toFile().isFile() && saveBaseline.toFile().length() > 0
            ? BaselineJson.read(saveBaseline)
            : given;

    CheckedCluster checked;
    try (Connection connection = cluster.connect(terminal, resources.maxRate())) {
      checked =
          new ClusterCheck(
                  connection,
                  options,
                  name ->
                      new AuditRequest(
                          given.expectation(name, policy.of(name).expected(expected)),
                          null,
                          policy.of(name).sequence(),
                          null),
                  full ? ClusterCheck.EVERYTHING : ReadBudget.BYTES,
                  terminal.progress())
              .run(topics, length)
              .under(policy, policyFile.unused(policy, connection));
    }
    Baseline baseline = given;
    if (saveBaseline != null) {
      Baseline accepted = checked.accepted(replaced);
      OutputFile.write(saveBaseline, out -> BaselineJson.write(accepted, out));
      List<String> lines = accepted.lines();
      terminal.log(
          "Saved the baseline of %s to %s. It accepts %s%s"
              .formatted(
                  Words.count(accepted.topics().size(), "topic"),
                  saveBaseline,
                  Words.count(lines.size(), "finding"),
                  lines.isEmpty() ? "." : ":"));
      lines.forEach(line -> terminal.log("  " + line));
      baseline = selection.baselineFile() == null ? accepted : given;
    }
    CheckReport report = checked.against(baseline);
    print(report, requireNonNull(cluster.stamp()));
    if (report.isIncomplete()) {
      return ExitCode.INCOMPLETE;
    }
    return report.verdict() == Verdict.PROBLEMS ? ExitCode.PROBLEMS : ExitCode.OK;
  }

  private void print(CheckReport report, ClusterStamp stamp) {
    html.write("check", stamp, () -> CheckLayout.of(report));
    if (format == Format.PROMETHEUS) {
      kpart.terminal().out().print(CheckMetrics.of(report, stamp.time()));
    } else if (format == Format.JUNIT) {
      CheckJunit.write(report, stamp, kpart.terminal().out());
    } else {
      new FormatOption(FormatOption.Format.valueOf(format.name()))
          .print(kpart.terminal(), stamp, report, CheckLayout::of, ReportCsv::write);
    }
  }
}
