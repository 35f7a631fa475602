package dev.kpart.cli.internal;

import dev.kpart.audit.Verdict;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.lag.ClusterLag;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.formats.internal.describe.PastedGroups;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.lag.GroupsLayout;
import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.LagDiagnosis;
import dev.kpart.internal.lag.LagLayout;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.lag.ObservedGroup;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.ReadCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "lag",
    description = "Say why a consumer group is behind, and what would help.",
    footer = {
      "  kpart lag -b localhost:9092 --group billing",
      "  kpart lag --profile prod --group billing --observe 2m",
      "  kpart lag -b localhost:9092 --all-groups",
      "  kpart lag -i before.txt -i after.txt"
    })
final class LagCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(names = "--group", paramLabel = "GROUP", description = "The group.")
  private @Nullable String group;

  @Option(names = "--all-groups", description = "Every group at once, the worst first.")
  private boolean allGroups;

  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description =
          "Output of 'kafka-consumer-groups --describe' or 'rpk group describe', in place of a"
              + " cluster; - is standard input. Give an older and a newer one to see what moves,"
              + " and --observe for the time between them.")
  private List<Path> inputs = new ArrayList<>();

  @Mixin private ObserveOption observe;
  @Mixin private ClusterOptions cluster;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    Duration length = observe.length();
    if (group != null && allGroups) {
      throw new BadInputException("Give either --group or --all-groups, not both.");
    }
    if (!inputs.isEmpty()) {
      return pasted(length);
    }
    if (group == null && !allGroups) {
      throw new BadInputException(
          "Name a group with --group, or give --all-groups, or pasted output with -i FILE.");
    }
    try (Connection connection = cluster.connect(kpart.terminal())) {
      ClusterLag lag = new ClusterLag(connection, kpart.terminal()::log);
      return group != null
          ? print(lag.explain(group, length))
          : print(
              lag.readersOf(topic -> true, length),
              name -> NextStep.run("lag").with(Flag.GROUP, name));
    }
  }

  private int pasted(@Nullable Duration apart) {
    if (inputs.size() > 2) {
      throw new BadInputException("Give -i once, or twice with the older output first.");
    }
    PastedGroups pasted = new PastedGroups();
    for (Path input : inputs) {
      boolean piped = InputOptions.isStandardInput(input);
      try (InputStream in = piped ? kpart.terminal().in() : InputOptions.open(input)) {
        pasted.read(in, piped ? "standard input" : input.toString());
      } catch (IOException e) {
        throw InputOptions.unreadable(input, e);
      }
    }
    List<ObservedGroup> groups = pasted.groups(group, apart);
    List<LagReport> reports = groups.stream().map(LagDiagnosis::ofPasted).toList();
    if (reports.size() == 1 && !allGroups) {
      return print(reports.get(0));
    }
    return print(GroupsReport.of(reports, List.of()), Flag.GROUP::add);
  }

  private int print(LagReport report) {
    format.print(kpart.terminal(), cluster.stamp(), report, LagLayout::of, ReportCsv::write);
    return report.hasProblems() ? ExitCode.PROBLEMS : ExitCode.OK;
  }

  private int print(GroupsReport report, Function<String, NextStep> explain) {
    Function<GroupsReport, Layout> layout = all -> GroupsLayout.of(all, explain);
    format.print(kpart.terminal(), cluster.stamp(), report, layout, ReportCsv::write);
    if (ReadCode.UNREADABLE.isAmong(report.findings())) {
      return ExitCode.INCOMPLETE;
    }
    return report.verdict() == Verdict.PROBLEMS ? ExitCode.PROBLEMS : ExitCode.OK;
  }
}
