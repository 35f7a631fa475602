package dev.kpart.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Runs Go's own checks, so that one command verifies the whole repository. */
class GoPortIT {
  @Test
  void isFormatted() {
    Run gofmt =
        Run.of(
            Programs.require("gofmt").toString(),
            "-l",
            GoPort.MODULE.toString(),
            GoPort.SENDER.toString());
    assertThat(gofmt.finish().expectExit(0).out()).isEmpty();
  }

  @Test
  void passesVet() throws IOException {
    GoPort.go("vet", "./...").finish().expectExit(0);
    GoPort.withSarama("vet", ".").finish().expectExit(0);
  }

  @Test
  void passesItsTests() {
    assertThat(GoPort.go("test", "-count=1", "-v", "./...").finish().expectExit(0).out())
        .contains("--- PASS: TestPartitionAgreesWithJava");
  }
}
