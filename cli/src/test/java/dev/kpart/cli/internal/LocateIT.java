package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import org.junit.jupiter.api.Test;

class LocateIT {
  @Test
  void takesThePartitionCountFromATopic() {
    String topic = SharedBroker.topic("locate", 8);

    Run.Result result =
        Run.kpart("locate", "-i", "-", "-b", SharedBroker.bootstrapServers(), "-t", topic)
            .stdin("KH01\nKH02\n")
            .finish();

    assertThat(result.expectExit(0).out()).isEqualTo("KH01\t6\nKH02\t1\n");
    assertThat(result.err()).contains("where Java would put");
  }

  @Test
  void loadsNoHeavyLibraryForOneKey() {
    Run.Result result =
        Run.kpart("locate", "KH01", "-n", "8", "--format", "json")
            .env("KPART_OPTS", "-verbose:class")
            .finish();

    assertThat(result.expectExit(0).out().lines())
        .anyMatch(line -> line.contains(" dev.kpart.Scheme "))
        .noneMatch(
            line ->
                line.matches(".* (org.apache.(kafka|avro)|com.fasterxml.jackson.databind)\\..*"));
  }
}
