package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.check.ClusterCheck;
import dev.kpart.cluster.internal.find.Finder;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.cluster.internal.grow.GrowthChecks;
import dev.kpart.cluster.internal.lag.ClusterLag;
import dev.kpart.cluster.internal.scan.ClusterAudit;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.html.FindHtml;
import dev.kpart.formats.internal.html.GrowthHtml;
import dev.kpart.formats.internal.html.LagHtml;
import dev.kpart.formats.internal.html.SkewHtml;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Times;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.find.Query;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.groups.ReadingGroup;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.offsets.TopicOffsets;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.lab.internal.LabCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads the cluster for one view, through the entry points of the commands. None of them writes.
 */
public record ClusterView(
    ClusterPage page, LabCluster cluster, Connection connection, Progress progress) {
  private static final int MOST_RECORDS = 500;

  public Element render() {
    Element view =
        switch (page.show) {
          case TOPICS ->
              CheckedTopics.of(
                      new ClusterCheck(
                              connection,
                              cluster.options(),
                              any -> Expectation.NONE,
                              ReadBudget.BYTES,
                              progress)
                          .run(new TopicPattern(".*", List.of()))
                          .against(Baseline.NONE))
                  .add(command("check"));
          case AUDIT -> audit();
          case SKEW -> skew();
          case GROW -> grow();
          case FIND -> find();
          case LAG -> page.form.isSet("group") ? lag(page.form.exactText("group")) : groups();
        };
    return view.add(
        el(
            "p.caption",
            connection.stamp().sentence(),
            ". ",
            el("button.link", "Read again")
                .with("type", "button")
                .with("id", "cluster-again")
                .with("data-again", "")));
  }

  private Element audit() {
    RecordField by =
        page.form.isSet("by")
            ? Form.blame(
                "by",
                () ->
                    RecordFields.parse(page.form.text("by"), cluster.options().codecs().registry()))
            : null;
    ClusterAudit audit =
        new ClusterAudit(
            connection,
            scan().groups(new GroupChoice(List.of(), true)),
            topic -> Expectation.NONE,
            by);
    return AuditView.report(withTable -> audit.topic(page.topic, withTable))
        .add(command("audit" + onTopic() + " --all-groups" + flag("by") + flag("since")));
  }

  private Element skew() {
    try (KeyTable table = scan().read(page.topic)) {
      return SkewHtml.of(
              SkewFindings.report(
                  SkewFacts.of(table, ForecastAssumptions.of(table, null), List.of())))
          .add(command("skew" + onTopic() + flag("since")));
    }
  }

  private Element grow() {
    Integer given = page.form.optionalInteger("to", 1, Checks.MAX_PARTITIONS);
    int to =
        given != null
            ? given
            : Math.min(Checks.MAX_PARTITIONS, 2 * connection.describe(page.topic).partitions());
    TopicScan scan = scan();
    List<Finding> checks = GrowthChecks.run(connection, page.topic);
    try (KeyTable table = scan.read(page.topic)) {
      return GrowthHtml.of(
              GrowthFindings.report(
                  GrowthFacts.of(table, ForecastAssumptions.of(table, null), to, List.of()),
                  checks))
          .add(command("grow" + onTopic() + " --to " + to + flag("since")));
    }
  }

  private Element find() {
    String typed = page.form.exactText("key");
    if (typed.isEmpty()) {
      return el(
          "article",
          Blocks.verdict(
              Blocks.Tone.PLAIN,
              "Find",
              "Type a key to see its records in order of time",
              page.topic));
    }
    KeyType type = KeyInput.plainType(page.form.text("type", "string"));
    Query query =
        new Query(
            Key.of(Form.blame("key", () -> type.encode(typed))),
            Query.Encoding.PLAIN,
            Query.Reach.EVERY_PARTITION,
            MOST_RECORDS);
    return FindHtml.of(
            new Finder(connection, cluster.options(), progress)
                .find(page.topic, query, List.of(), null, ScanRange.ALL))
        .add(
            Controls.commands(
                null,
                List.of(
                    "kpart find"
                        + cluster.flags()
                        + onTopic()
                        + (type == KeyType.STRING ? "" : " --key-type " + Words.of(type))
                        + " --limit "
                        + MOST_RECORDS
                        + " -- "
                        + Words.shellWord(typed))));
  }

  private Element groups() {
    TopicInfo topic = connection.describe(page.topic);
    List<Finding> notes = new ArrayList<>();
    List<ReadingGroup> readers = new GroupObserver(connection).readers(topic, Duration.ZERO, notes);
    TopicOffsets offsets = connection.offsets().of(topic);
    return el(
        "article",
        Blocks.verdict(
            Blocks.Tone.PLAIN,
            "Lag",
            Words.count(readers.size(), "group", "reads", "read") + " this topic",
            page.topic),
        Blocks.findings("Notes", notes),
        readers.isEmpty()
            ? null
            : Blocks.card(
                "Groups",
                "Choose one to watch it for some seconds, and see why it is behind.",
                Blocks.wideTable(
                    "wlr",
                    List.of("Group", "Members", "Lag"),
                    readers.stream()
                        .map(
                            group ->
                                List.of(
                                    ClusterPage.link(
                                        group.group(),
                                        Map.of(
                                            "show",
                                            "lag",
                                            "topic",
                                            page.topic,
                                            "group",
                                            group.group())),
                                    group.hasMembers() ? "running" : "none",
                                    Words.number(offsets.lag(group.positions())))))),
        readers.isEmpty()
            ? null
            : command("lag --group " + Words.shellWord(readers.get(0).group())));
  }

  private Element lag(String group) {
    progress.start("watching group " + group, -1, "");
    return LagHtml.of(
            new ClusterLag(connection, line -> progress.start(line, -1, "")).explain(group, null))
        .add(command("lag --group " + Words.shellWord(group)));
  }

  private TopicScan scan() {
    Instant since =
        page.form.isSet("since")
            ? Form.blame(
                "since",
                () ->
                    Times.instant(
                        "This", page.form.text("since"), cluster.options().clock().instant()))
            : null;
    return new TopicScan(connection, cluster.options())
        .range(new ScanRange(since, null, null))
        .progress(progress);
  }

  private String onTopic() {
    return " -t " + Words.shellWord(page.topic);
  }

  private String flag(String field) {
    return page.form.isSet(field)
        ? " --" + field + " " + Words.shellWord(page.form.text(field))
        : "";
  }

  private Element command(String line) {
    return Controls.commands(null, List.of("kpart " + line + cluster.flags()));
  }
}
