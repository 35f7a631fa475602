package dev.kpart.cluster.internal.scan;

import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.origins.OriginFacts;
import dev.kpart.internal.origins.OriginPass;
import dev.kpart.internal.origins.OriginReading;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.Expectation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Audits topics on a cluster: the one entry point for the command, the lab and the library.
 *
 * @param scan says which part of each topic to read, and for which groups
 * @param expected what has been said of each topic's writers
 * @param by the field whose values are the origins; null for producers
 */
public record ClusterAudit(
    Connection connection,
    TopicScan scan,
    Function<String, Expectation> expected,
    @Nullable RecordField by) {
  /**
   * Audits one topic, or throws. {@code withTable} is called while the topic's keys are at hand.
   */
  public TopicAudit topic(String name, Consumer<OpenAudit> withTable) {
    OriginPass origins = OriginPass.counting(by);
    return audit(scan.read(name, origins::newVisitor), origins, withTable);
  }

  /**
   * Audits every topic that a name or a regular expression stands for. Of several, any may fail.
   */
  public AuditReport topics(String nameOrPattern, Consumer<OpenAudit> withTable) {
    List<String> topics = TopicPattern.topics(connection, nameOrPattern);
    StalledTopics stalled = new StalledTopics(connection, topics);
    List<TopicAudit> audits = new ArrayList<>();
    for (String topic : topics) {
      try {
        audits.add(stalled.read(topic, name -> topic(name, withTable)));
      } catch (IncompleteException | BadInputException e) {
        if (topics.size() == 1) {
          throw e;
        }
        audits.add(AuditReport.unreadable(topic, Prose.from(e)));
      }
    }
    return new AuditReport(audits);
  }

  /**
   * Audits a topic that has been read, with its origins if they were counted, and closes its table.
   */
  public TopicAudit audit(
      TopicScan.Scanned scanned, @Nullable OriginPass origins, Consumer<OpenAudit> withTable) {
    try (KeyTable table = scanned.table()) {
      OriginFacts facts =
          OriginFacts.of(
              table,
              expected.apply(table.source().name()),
              new OriginReading(by, origins, scanned.records(), this::transactionalIds));
      withTable.accept(new OpenAudit(facts, table, scanned.records()));
      return facts.report();
    }
  }

  /** A broker leaves out those that may not be described, and one before 3.0 cannot list any. */
  private Map<Long, String> transactionalIds(Set<Long> producerIds) {
    return connection
        .awaitUnless(
            KafkaException.class,
            "list transactions",
            connection
                .admin()
                .listTransactions(new ListTransactionsOptions().filterProducerIds(producerIds))
                .all())
        .stream()
        .flatMap(Collection::stream)
        .collect(
            Collectors.toMap(
                TransactionListing::producerId,
                TransactionListing::transactionalId,
                (first, second) -> first));
  }
}
