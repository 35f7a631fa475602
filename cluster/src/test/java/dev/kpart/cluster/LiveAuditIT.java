package dev.kpart.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.audit.GroupState;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.testkit.internal.SharedBroker;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LiveAuditIT {
  @Test
  void auditsATopicAsTheManualShows() {
    String servers = SharedBroker.bootstrapServers();
    String topic = SharedBroker.topic("orders", 6);
    SharedBroker.write(topic, IntStream.range(0, 200).mapToObj(i -> "{\"id\":" + i + "}").toList());

    LiveAudit live = LiveAudit.of(Map.of("bootstrap.servers", servers));
    live.assertPlacedBy(topic, Schemes.MURMUR2);
    TopicAudit report = live.report(topic);

    assertThat(report.verdict()).isEqualTo(Verdict.OK);
    assertThatThrownBy(() -> live.assertPlacedBy(topic, Schemes.CRC32))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("murmur2 (Java");

    SharedBroker.write(
        topic, IntStream.range(0, 200).mapToObj(i -> "{\"id\": " + i + "}").toList());
    String group = SharedBroker.uniqueName("billing");
    SharedBroker.commit(group, topic, Map.of(0, 0L));
    TopicAudit respelled = live.group(group).expect(Schemes.CRC32).report(topic);
    assertThat(respelled.findings())
        .extracting(Finding::code)
        .contains("lookalike-keys", "unexpected-scheme");
    assertThat(respelled.groups())
        .extracting(TopicAudit.Group::state)
        .containsExactly(GroupState.AT_RISK);
    assertThat(live.since(Instant.now().plusSeconds(60)).report(topic).records()).isZero();
  }

  @Test
  void namesWhatIsMissing() {
    assertThatThrownBy(() -> LiveAudit.of(Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("bootstrap.servers");
    assertThatThrownBy(
            () ->
                LiveAudit.of(Map.of("bootstrap.servers", SharedBroker.bootstrapServers()))
                    .report("no-such-topic"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("does not exist");
  }
}
