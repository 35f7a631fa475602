package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Acls;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigratePermissionsIT {
  private static final String STATE = "_kpart-migrate-copy";

  @Test
  void theDocumentedPermissionsAreEnough() {
    Sandbox sandbox = SpareBroker.get();
    sandbox.createTopic("orders", 2, Map.of("retention.bytes", "1000000"));
    new Traffic(sandbox, "orders", 1).add(100, java(2)).send().commit("billing", 9, 9);
    grant(sandbox, ResourceType.TOPIC, "orders", AclOperation.READ, AclOperation.DESCRIBE_CONFIGS);
    grant(sandbox, ResourceType.TOPIC, "copy", AclOperation.READ, AclOperation.DESCRIBE_CONFIGS);
    grant(sandbox, ResourceType.TOPIC, STATE, AclOperation.READ);
    grant(sandbox, ResourceType.GROUP, "billing", AclOperation.DESCRIBE);

    migrate(sandbox, "").expectExit(0);
    assertThat(migrate(sandbox, " --execute").expectExit(3).err()).contains("permission denied");

    grant(
        sandbox,
        ResourceType.TOPIC,
        "copy",
        AclOperation.CREATE,
        AclOperation.WRITE,
        AclOperation.ALTER_CONFIGS);
    grant(sandbox, ResourceType.TOPIC, STATE, AclOperation.CREATE, AclOperation.WRITE);
    grant(sandbox, ResourceType.TRANSACTIONAL_ID, STATE, AclOperation.WRITE);
    grant(sandbox, ResourceType.GROUP, "billing", AclOperation.READ);

    // Without Describe on the cluster, the target cannot be measured.
    JsonNode result = InProcess.json(migrate(sandbox, " --execute").expectExit(0));
    assertThat(InProcess.findings(result)).containsExactly("setting-left-off");
    var checker = new MigrationChecker(sandbox, "orders", "copy").assertFaithful();
    assertThat(checker.replaysWithoutSkips("billing")).isZero();
  }

  private static Run.Result migrate(Sandbox sandbox, String flags) {
    return asWriter(sandbox, "-t orders --to-topic copy --group billing --format json" + flags);
  }

  static Run.Result asWriter(Sandbox sandbox, String flags) {
    String line =
        "migrate -n 3 --scheme java --settle 0s --timeout 2m -b "
            + sandbox.bootstrapServers(SecurityProtocol.SASL_PLAINTEXT);
    List<String> args = new ArrayList<>(List.of((line + " " + flags).split(" ", -1)));
    sandbox
        .clientProperties(SecurityProtocol.SASL_PLAINTEXT, "writer")
        .forEach((name, value) -> args.addAll(List.of("-X", name + "=" + value)));
    return InProcess.run(args);
  }

  private static void grant(
      Sandbox sandbox, ResourceType type, String name, AclOperation... operations) {
    new Acls(sandbox, "writer").allow(type, name, operations);
  }

  @Test
  void onAnotherClusterTheSourceIsOnlyReadAndEachHasItsOwnLogin(@TempDir Path directory)
      throws IOException {
    Sandbox sandbox = SpareBroker.get();
    Traffic source = Traffic.on(sandbox, 1, Map.of());
    String group = source.topic + "-billing";
    byte[] withSchemaId = {0, 0, 0, 0, 7, 2};
    source
        .add(100, java(1))
        .add(0, source.clock(), Staging.bytes("k"), withSchemaId)
        .send()
        .commit(group, 9);
    grant(
        sandbox,
        ResourceType.TOPIC,
        source.topic,
        AclOperation.READ,
        AclOperation.DESCRIBE_CONFIGS);
    grant(sandbox, ResourceType.GROUP, group, AclOperation.DESCRIBE);
    // The target's cluster has no SASL, so the source's login would fail there.
    Path target =
        Files.writeString(
            directory.resolve("target.properties"),
            "bootstrap.servers=" + SharedBroker.bootstrapServers());

    JsonNode done =
        InProcess.json(
            asWriter(
                    sandbox,
                    "-t %s --group %s --to-command-config %s --execute --format json"
                        .formatted(source.topic, group, target))
                .expectExit(0));

    assertThat(InProcess.findings(done)).contains("schema-ids");
    assertThat(done.at("/toCluster/bootstrap").asText()).isEqualTo(SharedBroker.bootstrapServers());
    assertThat(
            MigrationChecker.of(source, SharedBroker.get(), source.topic)
                .assertFaithful()
                .replaysWithoutSkips(group))
        .isZero();
    assertThat(Move.exists(sandbox, "_kpart-migrate-" + source.topic)).isFalse();
  }
}
