package dev.kpart.cluster.internal.check;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.OffsetRange;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.grow.ControlTopics;
import dev.kpart.cluster.internal.lag.ClusterLag;
import dev.kpart.cluster.internal.scan.ClusterAudit;
import dev.kpart.cluster.internal.scan.StalledTopics;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.cluster.internal.scan.TopicSize;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Prose;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.check.CertifiedGrowth;
import dev.kpart.internal.check.CheckFacts;
import dev.kpart.internal.check.CheckSummary;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.check.CheckedCluster;
import dev.kpart.internal.check.CheckedTopic;
import dev.kpart.internal.check.ReadBudget;
import dev.kpart.internal.grow.GrowthCertificate;
import dev.kpart.internal.keys.FormCount;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.lag.GroupsReport;
import dev.kpart.internal.lag.LagReport;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.table.TableOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a cluster's topics, the joins between them and their groups: the one entry point for the
 * command and the lab.
 *
 * @param requests what is asked of each topic
 * @param budget how many bytes to read in all
 */
public record ClusterCheck(
    Connection connection,
    TableOptions options,
    Function<String, AuditRequest> requests,
    long budget,
    Progress progress) {
  public static final long EVERYTHING = Long.MAX_VALUE;

  /** A bounded read mostly waits for brokers, so more topics than cores are read at once. */
  private static final int TOPICS_FOR_A_THREAD = 2;

  private static final int MOST_TOPICS_AT_ONCE = 8;

  /** About so many of a topic's records count as its newest. */
  private static final int NEWEST_RECORDS = 1_000;

  public CheckedCluster run(TopicPattern pattern) {
    return run(pattern, null);
  }

  /**
   * Looks at everything that it can. What it cannot read is a finding, and hides nothing else.
   *
   * @param observe for how long the groups are watched; null for as long as each needs
   */
  public CheckedCluster run(TopicPattern pattern, @Nullable Duration observe) {
    List<String> names = pattern.topics(connection);
    pattern.name().ifPresent(connection::describe);
    List<Finding> notes = new ArrayList<>();
    // Groups must be watched for some seconds, so that goes on beside the reading.
    FutureTask<GroupsReport> observed =
        new FutureTask<>(
            () ->
                new ClusterLag(connection, line -> {})
                    .readersOf(Set.copyOf(names)::contains, observe));
    Thread observer = new Thread(observed, "kpart-groups");
    observer.setDaemon(true);
    observer.start();
    List<CheckedTopic> topics = audit(names);
    Set<String> readable =
        topics.stream()
            .filter(topic -> topic.facts() != null)
            .map(topic -> topic.audit().topic())
            .collect(Collectors.toSet());
    Map<String, List<Finding>> joins =
        orNote(
            CheckSummary.JOINS,
            notes,
            () -> new JoinCheck(connection, options).among(readable),
            Map.of());
    progress.start("watching the groups", -1, "");
    List<LagReport> groups =
        orNote(
            CheckSummary.GROUPS,
            notes,
            () -> {
              GroupsReport seen = connection.await("observe the groups", observed);
              // A topic that could not be read says so itself.
              seen.findings().stream()
                  .filter(
                      note ->
                          note.subject() == null
                              || !names.contains(note.subject())
                              || readable.contains(note.subject()))
                  .forEach(notes::add);
              return seen.groups();
            },
            List.of());
    progress.finish();
    notes.addAll(connection.notes());
    return new CheckedCluster(
        pattern,
        topics.stream()
            .map(topic -> topic.with(joins.getOrDefault(topic.audit().topic(), List.of())))
            .toList(),
        groups,
        notes);
  }

  private List<CheckedTopic> audit(List<String> names) {
    int many = Math.min(MOST_TOPICS_AT_ONCE, TOPICS_FOR_A_THREAD * options.threads());
    List<CheckedTopic> checked = Collections.synchronizedList(new ArrayList<>());
    Map<String, TopicSize> sizes =
        each("measuring", names, many, checked, name -> TopicSize.of(connection, name));
    Map<String, Long> allowances =
        ReadBudget.share(
            budget,
            sizes.keySet().stream()
                .collect(
                    Collectors.toMap(
                        name -> name, name -> requireNonNull(sizes.get(name)).bytes())));
    List<GrowthCertificate> certificates = ControlTopics.certificates(connection);
    boolean full = budget == EVERYTHING;
    int atOnce = full ? 1 : Math.max(1, Math.min(many, sizes.size()));
    TableOptions shared =
        options
            .withThreads(Math.max(1, options.threads() / atOnce))
            .withMemory(options.memoryBytes() / atOnce);
    checked.addAll(
        each(
                "checking",
                List.copyOf(sizes.keySet()),
                atOnce,
                checked,
                name -> {
                  TopicSize size = requireNonNull(sizes.get(name));
                  return check(
                      name,
                      size,
                      certificates,
                      new TopicScan(connection, shared)
                          .sample(full ? EVERYTHING : requireNonNull(allowances.get(name)), size));
                })
            .values());
    return checked;
  }

  /** Does one step for every topic, and lists as unreadable those for which it fails. */
  private <T> Map<String, T> each(
      String doing,
      List<String> names,
      int atOnce,
      List<CheckedTopic> unreadable,
      Function<String, T> step) {
    Map<String, T> results = new ConcurrentSkipListMap<>();
    StalledTopics stalled = new StalledTopics(connection, names);
    progress.start(doing, names.size(), "topics");
    Parallel.share(
        atOnce,
        names.size(),
        () -> results,
        (done, item) -> {
          String name = names.get(item);
          try {
            done.put(name, stalled.read(name, step));
          } catch (IncompleteException | BadInputException e) {
            unreadable.add(CheckedTopic.unreadable(name, Prose.from(e)));
          }
          progress.advance(1);
        });
    progress.finish();
    return results;
  }

  private CheckedTopic check(
      String name, TopicSize size, List<GrowthCertificate> certificates, TopicScan scan) {
    List<GrowthCertificate> named =
        certificates.stream().filter(one -> one.topic().name.equals(name)).toList();
    TopicInfo topic = named.isEmpty() ? null : connection.describe(name);
    CertifiedGrowth.Evidence evidence =
        new CertifiedGrowth.Evidence(
            named.stream()
                .filter(one -> topic != null && one.topic().id.equals(topic.id().toString()))
                .toList());
    AtomicReference<@Nullable CertifiedGrowth> certified = new AtomicReference<>();
    KeyDecoder decoder = options.codecs().byBytes();
    FormCount newest = new FormCount();
    long[] shares = OffsetRange.shares(size.ranges(), NEWEST_RECORDS);
    AtomicBoolean deletes = new AtomicBoolean();
    RecordVisitor forms =
        record -> {
          if (record.valueLength < 0) {
            deletes.set(true);
          }
          evidence.accept(record);
          int p = record.partition;
          long before = p < shares.length ? size.ranges().get(p).to() - record.offset : 0;
          if (before > 0 && before <= shares[p]) {
            newest.add(FormCount.readings(record.key(), decoder), 1);
          }
        };

    List<CheckFacts> facts = new ArrayList<>();
    TopicAudit report =
        new ClusterAudit(connection, scan, requests)
            .topic(
                name,
                () -> forms,
                (open, sampled) -> {
                  if (topic != null) {
                    certified.set(evidence.judge(topic.partitions(), open.facts().audit()));
                  }
                  facts.add(
                      CheckFacts.of(
                          open.facts().audit(),
                          newest,
                          decoder,
                          sampled,
                          options.clock().instant()));
                });
    return new CheckedTopic(
        facts.get(0).sampled() && deletes.get()
            ? CheckWording.withUnreadTombstones(report)
            : report,
        facts.get(0),
        List.of(),
        TopicRules.NONE,
        certified.get());
  }

  private static <T> T orNote(String what, List<Finding> notes, Supplier<T> part, T otherwise) {
    try {
      return part.get();
    } catch (IncompleteException | BadInputException e) {
      notes.add(
          ReadCode.UNREADABLE
              .warning(Prose.of("The %s were not checked. %s", what, e), null)
              .about(what));
      return otherwise;
    }
  }
}
