package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.Traffic.java;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.Test;

/** What becomes of the source's settings, and of the records that they could harm. */
class MigrateSettingsIT {
  private static final String FLAGS = "-n 2 --scheme murmur2";

  @Test
  void holdsCompactionBackThenRestoresTheSourcesOwnSettings() {
    Map<String, String> own =
        Map.of(
            "cleanup.policy", "compact",
            "message.timestamp.type", "LogAppendTime",
            "min.cleanable.dirty.ratio", "0.3");
    Map<String, String> throttled = new HashMap<>(own);
    throttled.put("leader.replication.throttled.replicas", "0:0");
    Move move = new Move(new Traffic(3, throttled).add(300, java(3)).send(), FLAGS);

    assertThat(findings(move.precopy())).containsExactly("tombstone-deadline");
    assertThat(move.targetSettings())
        .containsEntry("cleanup.policy", "compact")
        .containsEntry("min.compaction.lag.ms", "9223372036854");
    move.execute();

    assertThat(move.targetSettings()).isEqualTo(own);
    move.check().assertFaithful();
  }

  @Test
  void theCleanerLeavesAPrecopyAloneAndThenCompactsTheTarget() {
    Map<String, String> eager =
        Map.of(
            "cleanup.policy",
            "compact",
            "segment.ms",
            "1",
            "min.cleanable.dirty.ratio",
            "0.0",
            "max.compaction.lag.ms",
            "1000");
    Move move =
        new Move(
            new Traffic(1, Map.of()).keys(5).add(300, java(1)).send(),
            FLAGS + " --transaction-records 30");
    SharedBroker.get().createTopic(move.target, 2, eager);
    move.precopy();
    Traffic canary = new Traffic(1, eager).keys(1).add(10, java(1)).send();
    Await.until(
        "the cleaner has run",
        () ->
            MigrationChecker.read(
                        canary.sandbox, canary.add(1, java(1)).send().topic, "read_committed")
                    .get(0)
                    .offset()
                > 0);
    move.check().assertFaithful();

    move.execute();
    assertThat(move.targetSettings()).isEqualTo(eager);
    Await.until("the target is compacted", () -> move.copies().size() < 300);
  }

  @Test
  void retentionIsRestoredUnlessItWouldEmptyAPartitionOrTakeUnreadRecords() {
    String week = String.valueOf(Duration.ofDays(7).toMillis());
    Traffic source = new Traffic(1, Map.of("retention.ms", week, "segment.ms", "60000"));
    Instant now = Instant.now();
    // The first record is recent, so that the source's one segment stays.
    source.from(now).add(1, java(1)).from(now.minus(Duration.ofDays(8))).add(300, java(1)).send();
    Move emptied = new Move(source, FLAGS);
    Move move = new Move(source, "-n 1 --scheme murmur2 --transaction-records 30");
    String group = SharedBroker.uniqueName("group");
    Traffic lagged =
        new Traffic(1, Map.of())
            .from(now.minus(Duration.ofDays(8)))
            .add(9, java(1))
            .from(now)
            .add(1, java(1))
            .send();
    Move unread =
        new Move(
            lagged.commit(group, 5).configure(Map.of("retention.ms", week)),
            "-n 1 --scheme murmur2 --group " + group);

    assertThat(findings(emptied.execute())).contains("setting-left-off");
    assertThat(findings(unread.execute())).contains("setting-left-off");
    move.execute();
    assertThat(move.targetSettings())
        .isEqualTo(Map.of("retention.ms", week, "segment.ms", "60000"));

    for (int check = 0; check < 2; check++) {
      Traffic canary = new Traffic(1, Map.of("retention.ms", week));
      canary.from(now.minus(Duration.ofDays(8))).add(1, java(1)).send();
      Await.until(
          "retention has run",
          () ->
              MigrationChecker.read(SharedBroker.get(), canary.topic, "read_committed").isEmpty());
    }
    assertThat(move.check().assertFaithful().records()).isEqualTo(301);
    assertThat(emptied.check().assertFaithful().records()).isEqualTo(301);
  }

  @Test
  void aCatchUpTakesRecordsThatTheRestoredLimitsWouldRefuse() {
    Traffic source = new Traffic(1, Map.of()).add(10, java(1)).send();
    Move move = new Move(source, FLAGS);
    Map<String, String> own =
        Map.of("max.message.bytes", "5000", "message.timestamp.before.max.ms", "1000");
    SharedBroker.get().createTopic(move.target, 2, own);
    move.execute();
    source.addLarge(3, 50_000, java(1)).send();

    move.run("--catch-up --execute").expectExit(0);

    move.check().assertFaithful();
    assertThat(move.targetSettings()).isEqualTo(own);
  }

  @Test
  void scalesRetentionBytesAndLeavesOffWhatWouldDropRecords() {
    Move roomy =
        new Move(
            new Traffic(6, Map.of("retention.bytes", "1000000")).add(99, java(6)).send(), FLAGS);
    roomy.execute();
    assertThat(roomy.targetSettings()).isEqualTo(Map.of("retention.bytes", "3000000"));

    Traffic full = new Traffic(4, Map.of("retention.bytes", "100", "retention.ms", "240000"));
    Move tight = new Move(full.from(Instant.now()).add(300, java(4)).send(), FLAGS);
    assertThat(findings(tight.execute())).containsExactly("setting-left-off", "setting-left-off");
    assertThat(tight.targetSettings())
        .isEqualTo(Map.of("retention.bytes", "-1", "retention.ms", "-1"));
  }

  @Test
  void copiesWhatTheSourcesPresentSettingsWouldReject() {
    Traffic source = new Traffic(2, Map.of("message.timestamp.after.max.ms", "9999999999999"));
    long nextYear = source.clock() + Duration.ofDays(365).toMillis();
    source.add(50, java(2)).add(0, source.clock(), null).add(1, nextYear, "future").send();
    source.configure(
        Map.of(
            "cleanup.policy", "compact",
            "message.timestamp.before.max.ms", "1000",
            "message.timestamp.after.max.ms", "1000"));
    Move move = new Move(source, FLAGS);

    assertThat(move.execute().get("findings").toString())
        .contains("cleanup.policy=compact is not restored");

    move.check().assertFaithful();
    assertThat(move.targetSettings())
        .containsEntry("cleanup.policy", "delete")
        .containsEntry("message.timestamp.after.max.ms", "1000");
  }

  @Test
  void copiesARecordThatFitsTheSourceOnlyWhenCompressed() {
    byte[] value = new byte[3_000_000];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < value.length; i++) {
      value[i] = (byte) random.nextInt(3);
    }
    Map<String, String> own = Map.of("segment.bytes", "1048576");
    Traffic source = new Traffic(1, own);
    source.add(20, java(1)).add(0, source.clock(), "large".getBytes(UTF_8), value).add(20, java(1));
    source.send(Map.of("compression.type", "zstd", "max.request.size", 4_000_000));
    Move move = new Move(source, FLAGS);

    move.execute();

    move.check().assertFaithful();
    assertThat(move.targetSettings()).isEqualTo(own);
  }

  @Test
  void fillsAnEmptyTargetThatExistsAndKeepsItsSettings() {
    Move move =
        new Move(new Traffic(3, Map.of("segment.bytes", "2000000")).add(50, java(3)).send(), FLAGS);
    SharedBroker.get()
        .createTopic(move.target, 2, Map.of("message.timestamp.type", "LogAppendTime"));

    move.execute();

    move.check().assertFaithful();
    assertThat(move.targetSettings())
        .isEqualTo(Map.of("segment.bytes", "2000000", "message.timestamp.type", "LogAppendTime"));
  }

  @Test
  void fillsATargetThatTakesOnlySmallBatches() {
    Move move = new Move(new Traffic(3, Map.of()).add(3000, java(3)).send(), FLAGS);
    SharedBroker.get().createTopic(move.target, 2, Map.of("max.message.bytes", "5000"));

    move.execute();

    move.check().assertFaithful();
  }

  @Test
  void migratesAnEmptySource() {
    Traffic source = new Traffic(2, Map.of());
    String group = SharedBroker.uniqueName("group");
    Move move = new Move(source.commit(group, 0), FLAGS + " --group " + group);

    assertThat(move.execute().get("verified").asBoolean()).isTrue();

    assertThat(move.check().replaysWithoutSkips(group)).isZero();
  }

  @Test
  void theCopiesAreCompressedAsTheSourceIs() throws IOException {
    for (String codec : List.of("none", "gzip")) {
      Move move =
          new Move(
              new Traffic(1, Map.of()).add(300, java(1)).send(Map.of("compression.type", codec)),
              FLAGS);
      move.execute();

      Path log =
          SharedBroker.get().logDirectory(0, move.target, 0).resolve("0".repeat(20) + ".log");
      assertThat(
              MemoryRecords.readableRecords(ByteBuffer.wrap(Files.readAllBytes(log)))
                  .firstBatch()
                  .compressionType()
                  .name)
          .isEqualTo(codec);
    }
  }
}
