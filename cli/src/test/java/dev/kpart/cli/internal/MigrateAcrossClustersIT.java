package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.sandbox.internal.FixedRegistry;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.KafkaRelease;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What differs on another cluster, and the ways back that the command and the manual give. */
@Tag("slow")
class MigrateAcrossClustersIT {
  private static final String FLAGS = "-n 3 --scheme java";

  @Test
  void theTargetTakesTheTimestampsThatAnOlderSourceTook() {
    try (Sandbox old = KafkaRelease.V3_9_1.builder().start()) {
      Traffic source = Traffic.on(old, 2, Map.of()).add(100, java(2)).send();
      Move move =
          new Move(source, FLAGS + " --to-bootstrap-server " + SharedBroker.bootstrapServers());
      move.execute();

      MigrationChecker.of(source, SharedBroker.get(), move.target).assertFaithful();
      Traffic target = new Traffic(SharedBroker.get(), move.target, 1);
      target.add(0, System.currentTimeMillis() + Duration.ofDays(1).toMillis(), "tomorrow").send();
      assertThat(LongStream.of(target.ends()).sum()).isEqualTo(101);
    }
  }

  @Test
  void theTargetNeverSilentlyGetsFewerReplicas() {
    try (Sandbox three = Sandbox.builder().threeBrokers().start()) {
      Traffic source = Traffic.on(three, 2, Map.of()).add(100, java(2)).send();
      Move move =
          new Move(source, FLAGS + " --to-bootstrap-server " + SharedBroker.bootstrapServers());

      assertThat(move.run("--execute").expectExit(2).err())
          .contains("replica", "create an empty one yourself");
      SharedBroker.get().createTopic(move.target, 3);
      assertThat(move.execute().get("replicationFactor").asInt()).isEqualTo(1);
    }
  }

  @Test
  void schemaIdsMustMeanTheSameInBothRegistries() {
    Traffic source = Traffic.on(SpareBroker.get(), 1, Map.of());
    source.add(0, source.clock(), Staging.bytes("k"), new byte[] {0, 0, 0, 0, 1, 2, 'a'}).send();
    try (FixedRegistry own = new FixedRegistry("v", List.of("'string'"));
        FixedRegistry same = new FixedRegistry("v", List.of("'string'"));
        FixedRegistry other = new FixedRegistry("v", List.of("'long'", "'string'"))) {
      Move move =
          new Move(
              source,
              FLAGS
                  + " --to-bootstrap-server "
                  + SharedBroker.bootstrapServers()
                  + " -r "
                  + own.url());

      assertThat(findings(move.plan())).contains("schema-ids");
      assertThat(move.run("--execute --to-schema-registry " + other.url()).expectExit(2).err())
          .contains("schema id 1");
      assertThat(Move.exists(move.target)).isFalse();
      assertThat(
              findings(
                  InProcess.json(
                      move.run("--execute --format json --to-schema-registry " + same.url())
                          .expectExit(0))))
          .isEmpty();
    }
  }

  @Test
  void thePrintedBlockStopsOnlyWritersAndGoingBackWorks() {
    try (Sandbox open =
        Sandbox.builder().secure().property("allow.everyone.if.no.acl.found", "true").start()) {
      Map<String, String> login = open.clientProperties(SecurityProtocol.SASL_PLAINTEXT, "writer");
      Map<String, Object> producer = new HashMap<>(login);
      producer.put("bootstrap.servers", open.bootstrapServers(SecurityProtocol.SASL_PLAINTEXT));
      Traffic source =
          Traffic.on(open, 2, Map.of()).add(100, java(2)).send(producer).commit("billing", 9, 9);
      String there = "-t %s --to-topic wide --group billing".formatted(source.topic);
      List<AclBinding> block =
          Pattern.compile(
                  "--add --(\\w+)-principal '(\\S+)' \\\\\\s+--operation (\\w+) --topic (\\S+)")
              .matcher(MigratePermissionsIT.asWriter(open, there).expectExit(0).out())
              .results()
              .map(
                  acl ->
                      new AclBinding(
                          new ResourcePattern(
                              ResourceType.TOPIC, acl.group(4), PatternType.LITERAL),
                          new AccessControlEntry(
                              acl.group(2),
                              "*",
                              AclOperation.fromString(acl.group(3)),
                              AclPermissionType.fromString(acl.group(1)))))
              .toList();
      Supplier<Integer> acls =
          () -> Sandbox.get(open.admin().describeAcls(AclBindingFilter.ANY).values()).size();
      Sandbox.get(open.admin().createAcls(block).all());
      Await.until("the source is blocked", () -> acls.get() == 2);

      assertThatThrownBy(() -> new Traffic(open, source.topic, 1).add(1, java(2)).send(producer))
          .hasStackTraceContaining("Authorization");
      for (int run = 0; run < 2; run++) {
        MigratePermissionsIT.asWriter(open, there + " --execute").expectExit(0);
      }

      // Back before anything has written to the target, and then once more.
      Sandbox.get(open.admin().deleteAcls(block.stream().map(AclBinding::toFilter).toList()).all());
      Await.until("the block is lifted", () -> acls.get() == 0);
      source.add(50, java(2)).send(producer);
      List.of("wide", "_kpart-migrate-wide").forEach(topic -> Move.delete(open, topic));
      MigratePermissionsIT.asWriter(open, there + " --execute").expectExit(0);
      assertThat(
              new MigrationChecker(open, source.topic, "wide")
                  .assertFaithful()
                  .replaysWithoutSkips("billing"))
          .isZero();

      // Back after that.
      Move back =
          new Move(
              new Traffic(open, "wide", 2).numberedFrom(150).add(50, java(3)).send(),
              "--to 2 --scheme java --all-groups");
      back.execute();
      MigrationChecker checker = back.check().assertFaithful();
      assertThat(checker.records()).isEqualTo(200);
      assertThat(checker.replaysWithoutSkips("billing")).isZero();
    }
  }
}
