package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.json;
import static dev.kpart.cli.internal.Traffic.java;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A broker lets ten seconds' worth of a quota through at once, and then throttles for longer than
 * the timeout that these runs have.
 */
@Tag("slow")
class QuotasIT {
  private static final int QUOTA = 200_000;
  private static final String TIMEOUT = " --timeout 4s";

  private final Traffic source = new Traffic(4, Map.of()).addLarge(380, 10_000, java(4)).send();

  @Test
  void anAuditWaitsOutItsQuotaAndSaysSo() {
    String client = Quota.clientId(source.sandbox, Map.of("consumer_byte_rate", QUOTA));
    Run.Result result = audit(" -X client.id=" + client + TIMEOUT);

    JsonNode audit = json(result).at("/topics/0");
    assertThat(audit.get("records").asInt()).isEqualTo(380);
    assertThat(findings(audit)).contains("throttled");
    assertThat(result.err()).contains("throttling");
  }

  @Test
  void aMigrationWaitsOutItsQuotaAndSaysSo() {
    String client = Quota.clientId(source.sandbox, Map.of("producer_byte_rate", QUOTA));
    Move move = new Move(source, "-n 24 --scheme murmur2 -X client.id=" + client + TIMEOUT);

    JsonNode report = move.execute();
    assertThat(findings(report)).containsExactly("throttled");
    move.check().assertFaithful();
  }

  @Test
  void maxRateStaysBelowAQuotaThatFullSpeedExceeds() {
    String client = Quota.clientId(source.sandbox, Map.of("consumer_byte_rate", 340_000));
    Run.Result result = audit(" -X client.id=" + client + " --max-rate 250kB --timeout 2m");

    assertThat(json(result).at("/topics/0/records").asInt()).isEqualTo(380);
    assertThat(result.err()).isEmpty();
  }

  @Test
  void maxRateAlsoHoldsWritesThatAreLargerThanTheirSource() {
    Traffic compressed = new Traffic(1, Map.of());
    IntStream.range(0, 380)
        .forEach(i -> compressed.add(0, i + 1, Staging.bytes("k" + i), new byte[10_000]));
    String client = Quota.clientId(source.sandbox, Map.of("producer_byte_rate", 340_000));
    Move move =
        new Move(
            compressed.send(Map.of("compression.type", "gzip")),
            "-n 2 --scheme murmur2 --compression none --max-rate 250kB -X client.id=" + client);

    assertThat(findings(move.execute())).isEmpty();
    move.check().assertFaithful();
  }

  @Test
  void aRateMustBeBytes() {
    for (String rate : List.of("fast", "0", "10", "-1MB", "5Mbit")) {
      assertThat(
              InProcess.ask("audit", "-t", source.topic, "--max-rate=" + rate).expectExit(2).err())
          .contains("--max-rate takes bytes a second");
    }
  }

  private Run.Result audit(String flags) {
    return InProcess.typed(
            "audit --format json -t "
                + source.topic
                + " -b "
                + SharedBroker.bootstrapServers()
                + flags)
        .expectExit(0);
  }
}
