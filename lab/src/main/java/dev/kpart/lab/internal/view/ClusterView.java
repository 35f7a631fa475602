package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.capacity.MeteredTopic;
import dev.kpart.cluster.internal.check.ClusterCheck;
import dev.kpart.cluster.internal.find.Finder;
import dev.kpart.cluster.internal.grow.GrowthChecks;
import dev.kpart.cluster.internal.grow.InPlaceGrowth;
import dev.kpart.cluster.internal.lag.ClusterLag;
import dev.kpart.cluster.internal.scan.ClusterAudit;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Times;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.capacity.ConsumerRate;
import dev.kpart.internal.capacity.Recommendation;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.CheckLayout;
import dev.kpart.internal.check.CheckReport;
import dev.kpart.internal.find.FindLayout;
import dev.kpart.internal.find.Query;
import dev.kpart.internal.find.Search;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.grow.GrowthContext;
import dev.kpart.internal.grow.GrowthFacts;
import dev.kpart.internal.grow.GrowthFindings;
import dev.kpart.internal.grow.GrowthLayout;
import dev.kpart.internal.grow.HandoverReadiness;
import dev.kpart.internal.lag.GroupsLayout;
import dev.kpart.internal.lag.LagLayout;
import dev.kpart.internal.lag.WatchLength;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import dev.kpart.internal.skew.SkewFacts;
import dev.kpart.internal.skew.SkewFindings;
import dev.kpart.internal.skew.SkewLayout;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.lab.internal.LabCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cluster for one view, through the entry points of the commands. None of them writes.
 */
public record ClusterView(
    ClusterPage page, LabCluster cluster, Connection connection, Progress progress) {
  static final int USUAL_RECORDS = 500;
  private static final int MOST_RECORDS = 10_000;

  /** Returns the view, and whether the page may show it again later without a new read. */
  public Map<String, ?> render() {
    return switch (page.show) {
      case TOPICS -> check();
      case AUDIT -> answer(audit(), true);
      case SKEW -> answer(skew(), true);
      case GROW -> answer(grow(), true);
      case FIND -> answer(find(), true);
      case LAG ->
          answer(page.form.isSet("group") ? lag(page.form.exactText("group")) : groups(), false);
    };
  }

  private Map<String, ?> answer(Layout layout, boolean keeps) {
    ViewDrawer drawer = page.drawer(cluster.flags());
    Element view =
        drawer
            .draw(layout)
            .add(drawer.command(null), el("p.caption", connection.stamp().sentence(), "."));
    return Map.of("view", view, "keeps", keeps);
  }

  private Map<String, ?> check() {
    TopicPattern all = new TopicPattern(".*", List.of());
    if (all.listed(connection).isEmpty()) {
      return answer(
          new Layout()
              .headline(
                  new Label("EMPTY", Tone.PLAIN),
                  "",
                  "The cluster has no topic that this login may see"),
          false);
    }
    long budget = page.form.isSet("full") ? ClusterCheck.EVERYTHING : cluster.checkBytes();
    CheckReport report =
        new ClusterCheck(connection, cluster.options(), any -> AuditRequest.PLAIN, budget, progress)
            .run(all)
            .against(Baseline.NONE);
    return answer(CheckLayout.of(report), !report.isIncomplete());
  }

  private Layout audit() {
    AuditRequest request = new AuditRequest(Expectation.NONE, field("by"), field("sequence"), null);
    ClusterAudit audit =
        new ClusterAudit(
            connection, scan().groups(new GroupChoice(List.of(), true)), topic -> request);
    return AuditView.report(withTable -> audit.topic(page.topic, withTable));
  }

  private Layout skew() {
    try (MeteredTopic read = MeteredTopic.read(connection, scan(), page.topic, null)) {
      KeyTable table = read.table();
      return SkewLayout.of(
          read.traffic()
              .addTo(
                  SkewFindings.report(
                      SkewFacts.of(table, ForecastAssumptions.of(table, null), List.of()))));
    }
  }

  private Layout grow() {
    Integer given = page.form.optionalInteger("to", 1, Checks.MAX_PARTITIONS);
    TopicScan scan = scan();
    ConsumerRate rate = rate();
    List<Finding> checks = new ArrayList<>(GrowthChecks.run(connection, page.topic));
    Duration held =
        InPlaceGrowth.forecastHandover(
            connection, page.topic, HandoverReadiness.USUAL_HOLD, checks);
    try (MeteredTopic read = MeteredTopic.read(connection, scan, page.topic, null)) {
      ForecastAssumptions assumptions = ForecastAssumptions.of(read.table(), null);
      Recommendation best =
          rate == null ? null : Recommendation.of(read.table(), assumptions, read.traffic(), rate);
      int to =
          given != null
              ? given
              : best != null
                  ? best.count()
                  : Math.min(Checks.MAX_PARTITIONS, 2 * assumptions.partitions());
      page.form.fill("to", to);
      return GrowthLayout.of(
          GrowthFindings.advise(
              GrowthFacts.of(read.table(), assumptions, to, List.of()),
              checks,
              null,
              new GrowthContext(connection.bootstrapServers(), cluster.flags(), best, held)));
    }
  }

  private @Nullable ConsumerRate rate() {
    Double given = page.form.optionalRate("rate");
    if (!page.form.isSet("group")) {
      return given == null ? null : Form.blame("rate", () -> ConsumerRate.given(given));
    }
    if (given != null) {
      throw new BadEntry("group", "Give either a consumer's rate or a group, not both.");
    }
    return Form.blame(
        "group",
        () -> ConsumerRate.measured(watcher().explain(page.form.text("group"), null), page.topic));
  }

  private Layout find() {
    String typed = page.form.exactText("key");
    if (typed.isEmpty()) {
      return new Layout()
          .headline(
              new Label("FIND", Tone.PLAIN),
              page.topic,
              "Type a key to see its records in order of time");
    }
    KeyType type = KeyInput.plainType(page.form.text("type", "string"));
    int limit =
        requireNonNullElse(page.form.optionalInteger("limit", 1, MOST_RECORDS), USUAL_RECORDS);
    Query query =
        new Query(
            Key.of(Form.blame("key", () -> type.encode(typed))),
            Query.Encoding.PLAIN,
            Query.Reach.EVERY_PARTITION,
            limit);
    return FindLayout.of(
        new Finder(connection, cluster.options(), progress)
            .find(
                page.topic, new Search(query, List.of(), limit, null, field("sequence")), range()));
  }

  /**
   * The list does not wait for rare commits: such a group shows as undecided until it is chosen.
   */
  private Layout groups() {
    String topic = connection.describe(page.topic).name();
    return GroupsLayout.of(
        watcher().readersOf(topic::equals, WatchLength.USUAL),
        group -> NextStep.run("lag").with(Flag.GROUP, group).with(Flag.TOPIC, topic));
  }

  private Layout lag(String group) {
    progress.start("watching group " + group, -1, "");
    return LagLayout.of(watcher().explain(group, null));
  }

  private ClusterLag watcher() {
    return new ClusterLag(connection, line -> progress.start(line, -1, ""));
  }

  private TopicScan scan() {
    return new TopicScan(connection, cluster.options()).range(range()).progress(progress);
  }

  private ScanRange range() {
    Instant since =
        page.form.isSet("since")
            ? Form.blame(
                "since",
                () ->
                    Times.instant(
                        "This", page.form.text("since"), cluster.options().clock().instant()))
            : null;
    return new ScanRange(since, null, null);
  }

  private @Nullable RecordField field(String name) {
    return page.form.field(name, cluster.options().codecs().registry());
  }
}
