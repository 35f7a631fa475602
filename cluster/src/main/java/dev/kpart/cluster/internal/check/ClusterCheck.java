package dev.kpart.cluster.internal.check;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.lag.StalledGroups;
import dev.kpart.cluster.internal.scan.ClusterAudit;
import dev.kpart.cluster.internal.scan.StalledTopics;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Parallel;
import dev.kpart.internal.Progress;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.baseline.CheckedCluster;
import dev.kpart.internal.baseline.CheckedTopic;
import dev.kpart.internal.check.CheckFacts;
import dev.kpart.internal.lag.WatchLength;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Expectation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks a cluster's topics, the joins between them and their groups: the one entry point for the
 * command and the lab.
 *
 * @param expected the scheme that should be writing, if one was named
 * @param full whether to read every record, and not only each partition's oldest and newest
 */
public record ClusterCheck(
    Connection connection,
    TableOptions options,
    @Nullable Scheme expected,
    boolean full,
    Progress progress) {
  /** A bounded read mostly waits for brokers, so more topics than cores are read at once. */
  private static final int TOPICS_FOR_A_THREAD = 2;

  private static final int MOST_TOPICS_AT_ONCE = 8;

  /** Looks at everything that it can. What it cannot read is a finding, and hides nothing else. */
  public CheckedCluster run(TopicPattern pattern) {
    List<String> names = pattern.topics(connection);
    pattern.name().ifPresent(connection::describe);
    List<Finding> notes = new ArrayList<>();
    // Groups must be watched for some seconds, so that goes on beside the reading.
    FutureTask<StalledGroups> observed =
        new FutureTask<>(
            () ->
                StalledGroups.observe(connection, Set.copyOf(names)::contains, WatchLength.USUAL));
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
        orNote("joins", notes, () -> new JoinCheck(connection, options).among(readable));
    Map<String, List<Finding>> groups =
        orNote(
            "groups",
            notes,
            () -> {
              StalledGroups seen = connection.await("observe the groups", observed);
              // A topic that could not be read says so itself.
              seen.notes().stream()
                  .filter(
                      note ->
                          note.subject() == null
                              || !names.contains(note.subject())
                              || readable.contains(note.subject()))
                  .forEach(notes::add);
              return seen.groups().stream()
                  .collect(
                      Collectors.toMap(StalledGroups.Group::group, StalledGroups.Group::findings));
            });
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
    int atOnce = full ? 1 : Math.min(MOST_TOPICS_AT_ONCE, TOPICS_FOR_A_THREAD * options.threads());
    TopicScan scan =
        full
            ? new TopicScan(connection, options)
            : new TopicScan(
                    connection, options.withThreads(1).withMemory(options.memoryBytes() / atOnce))
                .ends();
    ClusterAudit audit = new ClusterAudit(connection, scan, any -> Expectation.of(expected), null);
    StalledTopics stalled = new StalledTopics(connection, names);
    progress.start("checking", names.size(), "topics");
    List<List<CheckedTopic>> checked =
        Parallel.share(
            atOnce,
            names.size(),
            ArrayList::new,
            (own, item) -> {
              String name = names.get(item);
              try {
                own.add(stalled.read(name, unused -> check(audit, name)));
              } catch (IncompleteException | BadInputException e) {
                own.add(
                    new CheckedTopic(
                        AuditReport.unreadable(name, String.valueOf(e.getMessage())),
                        null,
                        List.of()));
              }
              progress.advance(1);
            });
    progress.finish();
    return checked.stream().flatMap(List::stream).toList();
  }

  private CheckedTopic check(ClusterAudit audit, String name) {
    List<CheckFacts> facts = new ArrayList<>();
    TopicAudit report =
        audit.topic(
            name,
            open -> facts.add(CheckFacts.of(open.facts().audit(), options.clock().instant())));
    return new CheckedTopic(report, facts.get(0), List.of());
  }

  private static Map<String, List<Finding>> orNote(
      String what, List<Finding> notes, Supplier<Map<String, List<Finding>>> part) {
    try {
      return part.get();
    } catch (IncompleteException | BadInputException e) {
      notes.add(
          ReadCode.UNREADABLE
              .warning("The " + what + " were not checked. " + e.getMessage(), null)
              .about(what));
      return Map.of();
    }
  }
}
