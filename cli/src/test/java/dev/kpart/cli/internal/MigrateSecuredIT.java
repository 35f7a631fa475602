package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Traffic.java;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.apache.kafka.common.security.auth.SecurityProtocol.SASL_SSL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.sandbox.internal.Security;
import dev.kpart.testkit.internal.Acls;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy to three brokers with TLS and SASL, where "writer" has just the documented ACLs. */
@Tag("slow")
class MigrateSecuredIT {
  private static final String STATE = "_kpart-migrate-copy";

  @TempDir Path home;

  @Test
  void aProfileReachesTheTarget() throws IOException {
    try (Sandbox target = Sandbox.builder().threeBrokers().secure().start()) {
      Traffic source = Traffic.on(SharedBroker.get(), 2, Map.of());
      String group = source.topic + "-billing";
      new Acls(target, "writer")
          .allow(TOPIC, "copy", CREATE, READ, WRITE, DESCRIBE_CONFIGS, ALTER_CONFIGS)
          .allow(TOPIC, STATE, CREATE, READ, WRITE)
          .allow(TRANSACTIONAL_ID, STATE, WRITE)
          .allow(GROUP, group, READ);
      target.createTopic("someone-elses", 3);
      source.add(600, java(2)).send().commit(group, 90, 70);

      assertThat(migrate(source, group, target, "nobody").expectExit(3).err())
          .contains("permission denied");

      JsonNode done = InProcess.json(migrate(source, group, target, "writer").expectExit(0));
      assertThat(done.get("replicationFactor").asInt()).isEqualTo(3);
      assertThat(
              MigrationChecker.of(source, target, "copy")
                  .assertFaithful()
                  .replaysWithoutSkips(group))
          .isZero();
    }
  }

  private Run.Result migrate(Traffic source, String group, Sandbox target, String user)
      throws IOException {
    Map<String, String> profile = target.clientProperties(SASL_SSL, user);
    profile.put("bootstrap.servers", target.bootstrapServers(SASL_SSL));
    Files.write(
        Files.createDirectories(home.resolve("kpart")).resolve("new.properties"),
        profile.entrySet().stream().map(Object::toString).toList());
    Run.Result result =
        Run.kpart(
                "migrate -b %s -t %s --group %s --to-profile new --to-topic copy -n 6 --scheme java --settle 0s --timeout 2m --execute --format json"
                    .formatted(SharedBroker.bootstrapServers(), source.topic, group)
                    .split(" ", -1))
            .env("XDG_CONFIG_HOME", home.toString())
            .finish();
    assertThat(result.out() + result.err()).doesNotContain(Security.PASSWORD);
    return result;
  }
}
