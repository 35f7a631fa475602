package dev.kpart.cluster.internal.scan;

import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.AuditReport;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.auditing.AuditRun;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.KafkaException;

/**
 * Audits topics on a cluster: the one entry point for the command, the lab and the library.
 *
 * @param scan says which part of each topic to read, and for which groups
 * @param requests what is asked of each topic
 */
public record ClusterAudit(
    Connection connection, TopicScan scan, Function<String, AuditRequest> requests) {
  /**
   * Audits one topic, or throws. {@code withTable} is called while the topic's keys are at hand.
   */
  public TopicAudit topic(String name, Consumer<OpenAudit> withTable) {
    return topic(name, () -> record -> {}, (open, sampled) -> withTable.accept(open));
  }

  /** The same, with a further visitor of the first read, and telling whether it was a sample. */
  public TopicAudit topic(
      String name, Supplier<RecordVisitor> also, BiConsumer<OpenAudit, Boolean> withTable) {
    AuditRequest request = requests.apply(name);
    try (AuditRun run = new AuditRun(request, scan.options())) {
      TopicScan.Scanned scanned =
          scan.keyFrom(request.keyFrom()).read(name, () -> run.newVisitor().and(also.get()));
      try (KeyTable table = scanned.table()) {
        return run.finish(
            table,
            new AuditRun.Reading(
                scanned.records(),
                true,
                true,
                this::transactionalIds,
                RecordFields.all(table.codecs().registry())),
            open -> withTable.accept(open, scanned.sampled()));
      }
    }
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
