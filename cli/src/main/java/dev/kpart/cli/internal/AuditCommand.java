package dev.kpart.cli.internal;

import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.ClusterAudit;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.formats.internal.csv.KeysCsv;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.formats.internal.input.DumpAudit;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.audit.AuditLayout;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.origins.Timeline;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.policy.PolicyJudge;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.writers.Expectation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "audit",
    description = {
      "Find keys that are split or out of order, and name the cause.",
      "Reads a topic with no side effects, or a dump. -t may be a regular expression. Exits 1 if it"
          + " finds problems."
    },
    footer = {
      "  kpart audit -b localhost:9092 -t orders",
      "  kpart audit -b localhost:9092 -t 'orders.*' --all-groups --since 24h",
      "  kpart audit -b localhost:9092 -t orders --sequence value:/version",
      "  kcat -b localhost:9092 -C -t orders -e -q -J | kpart audit -i -"
    })
final class AuditCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Mixin private SourceOptions source;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Say whether this consumer group reads keys out of order. Repeatable.")
  private List<String> groups = new ArrayList<>();

  @Option(
      names = "--all-groups",
      description = "The same for every group with offsets on the topic.")
  private boolean allGroups;

  @Option(
      names = "--expect",
      paramLabel = "SCHEME",
      description =
          "The scheme or client that should be writing, such as java. Any other that is in use is"
              + " an error.")
  private @Nullable Scheme expected;

  @Option(
      names = "--by",
      paramLabel = "FIELD",
      description = "Group the records by header:NAME or value:/json/pointer, and not by producer.")
  private @Nullable String by;

  @Mixin private SequenceOption sequence;
  @Mixin private PolicyOption policyFile;

  @Option(
      names = "--key-from",
      paramLabel = "FIELD",
      description = "Judge the records as if this field were their key.")
  private @Nullable String keyFrom;

  @Option(
      names = "--keys-out",
      paramLabel = "FILE",
      description = "Write every affected key, with its problems, as CSV.")
  private @Nullable Path keysOut;

  @Mixin private HtmlOption html;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    source.requireGiven();
    OutputFile.check(keysOut, source.input.file());
    html.check(source.input.file(), keysOut);
    if (expected != null && keyFrom != null) {
      throw new BadInputException(
          "No scheme places records by a field; give --expect or --key-from, but not both.");
    }
    if (policyFile.file() != null && keyFrom != null) {
      throw new BadInputException(
          "A policy is about a topic's real keys; give --policy or --key-from, but not both.");
    }
    OutputFile.check(keysOut, policyFile.file());
    html.check(policyFile.file(), null);
    SchemaRegistry registry = source.options().codecs().registry();

    RecordField rising = sequence.field(registry);
    RecordField origin = field(by);
    RecordField key = field(keyFrom);
    Policy policy = policyFile.read(kpart.terminal(), registry, expected, rising);
    Function<TopicRules, AuditRequest> request =
        rules ->
            new AuditRequest(
                Expectation.of(rules.expected(expected)), origin, rules.orderedBy(rising), key);
    List<TopicAudit> audits = new ArrayList<>();
    Map<String, Timeline> timelines = new HashMap<>();
    Consumer<OpenAudit> drawn =
        open -> {
          if (html.isGiven()) {
            open.timeline()
                .ifPresent(timeline -> timelines.put(open.table().source().name(), timeline));
          }
        };
    if (keysOut == null) {
      audits.addAll(audit(policy, request, drawn));
    } else {
      OutputFile.write(
          keysOut,
          out ->
              audits.addAll(
                  audit(
                      policy,
                      request,
                      drawn.andThen(
                          KeysCsv.audited(out, source.options().codecs().hasSchemas())))));
    }
    AuditReport report = new AuditReport(audits);
    html.write("audit", source.cluster.stamp(), () -> AuditLayout.of(report, timelines));
    format.print(
        kpart.terminal(),
        source.cluster.stamp(),
        report,
        all -> AuditLayout.of(all),
        ReportCsv::write);
    if (audits.stream().anyMatch(AuditReport::isUnreadable)) {
      return ExitCode.INCOMPLETE;
    }
    return report.hasProblems() ? ExitCode.PROBLEMS : ExitCode.OK;
  }

  private List<TopicAudit> audit(
      Policy policy, Function<TopicRules, AuditRequest> request, Consumer<OpenAudit> withTable) {
    String topic = source.topic();

    if (topic == null) {
      TopicRules rules = policyFile.ofDump(policy, source.input.file());
      return List.of(new PolicyJudge(rules).judge(auditFile(request.apply(rules), withTable)));
    }
    if (source.partitions() != null) {
      throw new BadInputException(
          "A topic's partition count comes from the cluster; leave out -n.");
    }
    try (Connection connection = source.connect(kpart.terminal())) {
      TopicScan scan =
          source.scan(kpart.terminal(), connection).groups(new GroupChoice(groups, allGroups));
      policyFile.unused(policy, connection).forEach(kpart.terminal()::warn);
      return new ClusterAudit(connection, scan, name -> request.apply(policy.of(name)))
          .topics(topic, withTable).topics().stream()
              .map(audit -> new PolicyJudge(policy.of(audit.topic())).judge(audit))
              .toList();
    }
  }

  private TopicAudit auditFile(AuditRequest request, Consumer<OpenAudit> withTable) {
    if (allGroups || !groups.isEmpty()) {
      throw new BadInputException(
          "A file has no consumer groups; --group and --all-groups need -t.");
    }
    Path file = source.input.file();
    return new DumpAudit(
            () -> source.input.open(kpart.terminal(), source.keys),
            file != null && Files.isRegularFile(file),
            source.partitions(),
            source.options())
        .run(request, withTable);
  }

  private @Nullable RecordField field(@Nullable String text) {
    return text == null ? null : source.field(text);
  }
}
