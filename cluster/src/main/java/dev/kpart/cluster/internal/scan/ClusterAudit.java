package dev.kpart.cluster.internal.scan;

import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.findings.AuditReport;
import dev.kpart.internal.findings.AuditWording;
import dev.kpart.internal.table.KeyTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Audits topics on a cluster: the one entry point for the command, the lab and the library.
 *
 * @param scan says which part of each topic to read, and for which groups
 * @param expected the scheme that should be writing, if one was named
 */
public record ClusterAudit(Connection connection, TopicScan scan, @Nullable Scheme expected) {
  /**
   * Audits one topic, or throws. {@code withTable} is called while the topic's keys are at hand.
   */
  public TopicAudit topic(String name, BiConsumer<AuditFacts, KeyTable> withTable) {
    return audit(scan.read(name), withTable);
  }

  /**
   * Audits every topic that a name or a regular expression stands for. Of several, any may fail.
   */
  public AuditReport topics(String nameOrPattern, BiConsumer<AuditFacts, KeyTable> withTable) {
    List<String> topics = TopicPattern.topics(connection, nameOrPattern);
    StalledTopics stalled = new StalledTopics(connection, topics);
    List<TopicAudit> audits = new ArrayList<>();
    for (String topic : topics) {
      KeyTable table;
      try {
        table = stalled.read(topic, scan::read);
      } catch (IncompleteException | BadInputException e) {
        if (topics.size() == 1) {
          throw e;
        }
        audits.add(AuditReport.unreadable(topic, String.valueOf(e.getMessage())));
        continue;
      }
      audits.add(audit(table, withTable));
    }
    return new AuditReport(audits);
  }

  private TopicAudit audit(KeyTable table, BiConsumer<AuditFacts, KeyTable> withTable) {
    try (table) {
      AuditFacts facts = AuditFacts.of(table, expected);
      withTable.accept(facts, table);
      return AuditWording.report(facts);
    }
  }
}
