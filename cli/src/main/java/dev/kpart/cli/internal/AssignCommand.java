package dev.kpart.cli.internal;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.assign.Assignments;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.assign.AssignLayout;
import dev.kpart.internal.assign.Assignor;
import dev.kpart.internal.assign.MemberList;
import dev.kpart.internal.assign.TopicList;
import dev.kpart.plan.AssignReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "assign",
    description = "Compare consumer assignors: who reads what, and what moves.",
    footer = {
      "  kpart assign --topics a:3,b:3,c:3 --consumers 10",
      "  kpart assign --topics orders:12 --consumers 3 --scenario rolling-restart",
      "  kpart assign --topics a:4,b:2 --member x=a+b --member y=a --scenario leave:y",
      "  kpart assign -b localhost:9092 --group billing"
    })
final class AssignCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Option(
      names = {"-t", "--topics", "--topic"},
      split = ",",
      paramLabel = "NAME:N",
      description =
          "Topics and their partition counts, 10,000 in all at most. A bare name is looked up on"
              + " the cluster.")
  private List<String> topics = new ArrayList<>();

  @Option(
      names = "--consumers",
      paramLabel = "N",
      description = "So many members on every topic, with default ids; at most 1,000.")
  private @Nullable Integer consumers;

  @Option(
      names = "--member",
      paramLabel = "NAME[=A+B]",
      description = "A member with this client id, on these topics or else all. Repeatable.")
  private List<String> members = new ArrayList<>();

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description =
          "Read a live group, weighted by lag. With --consumers or --member, take only its topics"
              + " and lag.")
  private @Nullable String group;

  @Option(
      names = "--assignor",
      split = ",",
      paramLabel = "NAME",
      description =
          "range, roundrobin, sticky, cooperative-sticky, uniform or server-range; default all.")
  private List<String> assignors = new ArrayList<>();

  @Option(
      names = "--scenario",
      arity = "1..*",
      paramLabel = "STEP",
      description = {
        "What happens next, in order, separated by commas:",
        "  join[:COUNT|NAME[=A+B]]",
        "  leave[:COUNT|NAME]",
        "  restart[:NAME], rolling-restart",
        "  slow-restart[:NAME], slow-rolling-restart",
        "  add-partitions[:TOPIC][:COUNT]",
        "A slow restart outlasts the session timeout. COUNT is how many to add or remove; default"
            + " 1."
      })
  private List<String> scenario = new ArrayList<>();

  @Option(names = "--static", description = "Give every member a group.instance.id.")
  private boolean staticMembership;

  @Mixin private ClusterOptions cluster;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    if ((group == null) == topics.isEmpty()) {
      throw new BadInputException(
          "Give either --topics a:3,b:3 with --consumers N, or --group NAME for a live group.");
    }
    Set<Assignor> chosen =
        assignors.stream()
            .filter(name -> !name.equalsIgnoreCase("all"))
            .map(Assignor::named)
            .collect(Collectors.toSet());
    String steps = String.join(",", scenario);
    MemberList memberList = memberList();
    AssignReport report;
    if (group == null) {
      report = Assignments.ofDescribed(partitionCounts(), memberList, chosen, steps);
    } else {
      try (Connection connection = cluster.connect(kpart.terminal())) {
        report = Assignments.ofLive(connection, group, memberList, chosen, steps);
      }
    }
    format.print(kpart.terminal(), cluster.stamp(), report, AssignLayout::of, ReportCsv::write);
    return ExitCode.OK;
  }

  private MemberList memberList() {
    MemberList memberList = new MemberList();
    memberList.setStatic(staticMembership);
    members.forEach(memberList::add);
    if (consumers != null) {
      memberList.addUnnamed(consumers);
    }
    if (memberList.isEmpty() && group == null) {
      throw new BadInputException("Say who consumes: --consumers N, or --member NAME for each.");
    }
    return memberList;
  }

  private Map<String, Integer> partitionCounts() {
    TopicList given = TopicList.parse(topics);
    Map<String, Integer> counts = new TreeMap<>(given.counts());
    if (!given.uncounted().isEmpty()) {
      try (Connection connection = connectFor(given.uncounted().get(0))) {
        given.uncounted().forEach(name -> counts.put(name, connection.describe(name).partitions()));
      }
    }
    return counts;
  }

  private Connection connectFor(String topic) {
    try {
      return cluster.connect(kpart.terminal());
    } catch (BadInputException e) {
      throw new BadInputException(
          "Topic "
              + Key.of(topic).quoted()
              + " has no partition count; write it as NAME:12, or have it looked up. "
              + e.getMessage(),
          e);
    }
  }
}
