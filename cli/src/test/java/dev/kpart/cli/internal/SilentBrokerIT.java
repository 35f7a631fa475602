package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.sandbox.internal.Sandbox;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One broker of three keeps its connections open and answers nothing. */
@Tag("slow")
class SilentBrokerIT {
  @Test
  void aQuestionThatAnyBrokerCanAnswerGoesToAnother() {
    try (Sandbox sandbox = Sandbox.builder().threeBrokers().start()) {
      sandbox.createTopic("orders", 3);
      try (Connection connection =
          Connection.open(sandbox.bootstrapServers(), Map.of(), Duration.ofSeconds(20))) {
        var topic = connection.describe("orders");
        // This connects the client to every broker, and it then picks one of them at random.
        connection.ends(topic);
        sandbox.freeze(1);

        for (int question = 0; question < 20; question++) {
          assertThat(connection.describeIfExists("orders")).isPresent();
        }
      }
    }
  }
}
