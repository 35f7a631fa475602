package dev.kpart.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class ClientSettingsTest {
  @Test
  void aFetchFromTieredStorageIsNotCutShort() {
    assertThat(fetchWait(Map.of(), "false")).isEqualTo(10);
    assertThat(fetchWait(Map.of(), "true")).isEqualTo(500);
    assertThat(fetchWait(Map.of(), null)).isEqualTo(500);
    assertThat(fetchWait(Map.of("fetch.max.wait.ms", "5000"), "true")).isEqualTo(5000);
  }

  @Test
  void theUsersBackoffIsKept() {
    assertThat(admin(Map.of())).containsEntry("retry.backoff.ms", 1);
    Map<String, Object> own = admin(Map.of("retry.backoff.ms", "250"));
    assertThat(String.valueOf(own.get("retry.backoff.ms"))).isEqualTo("250");
    assertThat(own).doesNotContainKey("retry.backoff.max.ms");
  }

  private static Map<String, Object> admin(Map<String, String> user) {
    return new ClientSettings("localhost:9092", user, Duration.ofSeconds(15)).admin();
  }

  /** Without a value for remote.storage.enable, the topic's settings are hidden. */
  private static int fetchWait(Map<String, String> user, String tiered) {
    Config settings =
        tiered == null
            ? null
            : new Config(List.of(new ConfigEntry("remote.storage.enable", tiered)));
    TopicInfo topic = new TopicInfo("orders", Uuid.ONE_UUID, 1, 1, false, settings);
    Map<String, Object> properties =
        new ClientSettings("localhost:9092", user, Duration.ofSeconds(15))
            .consumer(topic, Map.of());
    return Integer.parseInt(String.valueOf(properties.get("fetch.max.wait.ms")));
  }
}
