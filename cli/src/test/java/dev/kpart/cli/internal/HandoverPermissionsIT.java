package dev.kpart.cli.internal;

import static dev.kpart.internal.handover.HandoverProtocol.COMMANDS;
import static dev.kpart.internal.handover.HandoverProtocol.MEMBERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A producer that may not use the control topics. KH03 is on p0 of 3, and on p3 of 6. */
@Tag("slow")
class HandoverPermissionsIT {
  private static final SecurityProtocol SASL = SecurityProtocol.SASL_PLAINTEXT;

  private final Sandbox sandbox = Sandbox.builder().secure().start();
  private final Logger log = Logger.getLogger(LiveApps.PLUG_IN);

  @AfterEach
  void endEverything() {
    log.setFilter(null);
    sandbox.close();
  }

  @Test
  void sendsGoOnAndKpartClaimsNoSafety() throws Exception {
    sandbox.createTopic("orders", 3);
    sandbox.createTopic(COMMANDS, 1);
    sandbox.createTopic(MEMBERS, 1, Map.of("message.timestamp.type", "LogAppendTime"));
    grant("orders");
    Map<String, Object> settings = new HashMap<>(sandbox.clientProperties(SASL, "writer"));
    settings.put("client.id", "cut-off");
    try (var producer = LiveApps.producer(sandbox.bootstrapServers(SASL), settings)) {
      assertThat(send(producer)).isZero();
      assertThat(grow("--wait 0s", step -> {}).expectExit(2).err()).contains("without the plug-in");

      AclBinding access = grant(COMMANDS);
      Await.until("it has reported", () -> !LiveApps.reports(sandbox).isEmpty());
      CompletableFuture<Integer> adrift = new CompletableFuture<>();
      Run.Result cutOff =
          grow(
              "--wait 0s --settle 1ms",
              step -> {
                if (step.contains("releasing the sends")) {
                  revoke(access);
                  adrift.completeAsync(() -> send(producer));
                }
              });

      String gone = "--gone " + LiveApps.reports(sandbox).get(0).id;
      assertThat(cutOff.expectExit(1).out().replaceAll("\\s+", " "))
          .contains("did not confirm", gone);
      assertThat(adrift.get()).isZero();
      grow(gone, step -> {}).expectExit(0);

      grant(COMMANDS);
      Await.until("it follows the handover", () -> send(producer) == 3);
    }
  }

  private Run.Result grow(String flags, Consumer<String> steps) {
    String line =
        "grow -b %s -t orders --to 6 --execute --timeout 2m --max-hold 25s %s"
            .formatted(sandbox.bootstrapServers(), flags);
    return InProcess.run(List.of(line.split(" ", -1)), steps);
  }

  private AclBinding grant(String prefix) {
    AclBinding acl =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, prefix, PatternType.PREFIXED),
            new AccessControlEntry("User:writer", "*", AclOperation.ALL, AclPermissionType.ALLOW));
    Sandbox.get(sandbox.admin().createAcls(List.of(acl)).all());
    Await.until(
        "the grant applies",
        () -> !Sandbox.get(sandbox.admin().describeAcls(acl.toFilter()).values()).isEmpty());
    return acl;
  }

  private void revoke(AclBinding acl) {
    AtomicBoolean refused = new AtomicBoolean();
    log.setFilter(
        record -> {
          if (Thread.currentThread().getName().contains("cut-off")) {
            refused.set(true);
          }
          return false;
        });
    Sandbox.get(sandbox.admin().deleteAcls(List.of(acl.toFilter())).all());
    Await.until("the plug-in has been refused", refused::get);
  }

  private static int send(KafkaProducer<String, String> producer) {
    return LiveApps.send(producer, "orders", "KH03");
  }
}
