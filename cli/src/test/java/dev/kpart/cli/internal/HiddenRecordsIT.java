package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.inParallel;
import static dev.kpart.cli.internal.InProcess.prose;
import static dev.kpart.cli.internal.Traffic.java;
import static dev.kpart.cli.internal.Traffic.librdkafka;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** No command vouches for records that an open transaction hides. */
class HiddenRecordsIT {
  @Test
  void everyReportSaysWhatStaysHidden() {
    Traffic source =
        new Traffic(3, Map.of("cleanup.policy", "compact")).keys(5000).add(1000, java(3)).send();
    String other = new Traffic(3, Map.of()).keys(5000).add(1000, java(3)).send().topic;
    long time = source.clock();
    try (var open =
        source.add(0, time, "a").add(1, time, "b").add(2, time, "c").sendUncommitted()) {
      source.add(4999, librdkafka(3)).add(1, time, "hidden").send();
      // Each waits for the transaction, so they run side by side.
      var audit = inParallel(() -> InProcess.audit(0, source.topic));
      var text = inParallel(() -> prose(ask("audit", "-t", source.topic)));
      var find =
          inParallel(() -> askJson(1, "find", "hidden", "-t", source.topic, "--all-partitions"));
      var join = inParallel(() -> askJson(0, "copartition", other, source.topic));
      var skew = inParallel(() -> askJson(0, "skew", "-t", source.topic));
      var repair = inParallel(() -> prose(ask("repair", "-t", source.topic)));

      assertThat(audit.join().get("verdict").asText()).isEqualTo("inconclusive");
      assertThat(audit.join().get("partial").asText()).contains("5,003 records");
      assertThat(text.join())
          .startsWith("INCONCLUSIVE")
          .contains("PARTIAL")
          .doesNotContain("read all");
      assertThat(find.join().get("exhaustive").asBoolean()).isFalse();
      assertThat(find.join().get("partial").asText()).contains("5,003 records");
      assertThat(join.join().get("verdict").asText()).isEqualTo("inconclusive");
      assertThat(findings(skew.join())).contains("open-transaction", "partial");
      assertThat(repair.join()).startsWith("INCONCLUSIVE");
      open.abortTransaction();
    }
    assertThat(InProcess.audit(1, source.topic).get("partial").isNull()).isTrue();
  }

  @Test
  void aTopicThatAlwaysHasAnOpenTransactionStaysOk() {
    Traffic source = new Traffic(3, Map.of()).add(1000, java(3)).send();
    AtomicBoolean stop = new AtomicBoolean();
    try (var first = source.add(20, java(3)).sendUncommitted();
        var second = source.add(20, java(3)).sendUncommitted()) {
      var writing =
          CompletableFuture.runAsync(
              () -> {
                for (int turn = 0; !stop.get(); turn++) {
                  LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                  var producer = turn % 2 == 0 ? first : second;
                  producer.commitTransaction();
                  producer.beginTransaction();
                  source.add(20, java(3)).send(producer);
                }
              });
      try {
        JsonNode audit = InProcess.audit(0, source.topic);
        assertThat(audit.get("verdict").asText()).isEqualTo("ok");
        assertThat(audit.get("partial").isNull()).isTrue();
        assertThat(
                askJson(1, "find", "none", "-t", source.topic, "--all-partitions")
                    .get("exhaustive")
                    .asBoolean())
            .isTrue();
      } finally {
        stop.set(true);
        writing.join();
      }
    }
  }
}
