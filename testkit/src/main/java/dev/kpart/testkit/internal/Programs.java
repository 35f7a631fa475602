package dev.kpart.testkit.internal;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** Outside programs. A test that lacks one is skipped, and says so; with CI=true it fails. */
public final class Programs {
  private Programs() {}

  /** Finds a program on the PATH. */
  public static Path require(String program) {
    Optional<Path> found =
        Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
            .map(directory -> Path.of(directory, program))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), program);
    return found.orElseThrow();
  }

  /** The same for anything else that .ci/run installs. */
  public static void require(boolean present, String what) {
    if (present) {
      return;
    }
    String message = what + " is not installed; .ci/run installs it.";
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(message);
    }
    System.err.println("SKIPPED: " + message);
    Assumptions.abort(message);
  }

  /** The root of the repository. */
  public static Path root() {
    return Path.of(requireNonNull(System.getProperty("kpart.root"), "run the tests with Maven"));
  }
}
