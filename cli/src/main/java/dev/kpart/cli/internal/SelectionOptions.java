package dev.kpart.cli.internal;

import dev.kpart.Scheme;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.formats.internal.json.BaselineJson;
import dev.kpart.internal.check.Baseline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags by which check and watch are told what to leave out, and what to expect. */
final class SelectionOptions {
  @Option(
      names = "--exclude",
      paramLabel = "REGEX",
      description = "Leave out the topics whose whole name matches. Repeatable.")
  private List<String> excluded = new ArrayList<>();

  @Option(
      names = "--expect",
      paramLabel = "SCHEME",
      description =
          "The scheme or client that should be writing, such as java. Any other that is in use is"
              + " an error.")
  private @Nullable Scheme expected;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description =
          "The partitioners and findings that were accepted with 'check --save-baseline'.")
  private @Nullable Path baseline;

  TopicPattern topics(String nameOrPattern) {
    return new TopicPattern(nameOrPattern, excluded);
  }

  @Nullable Scheme expected() {
    return expected;
  }

  @Nullable Path baselineFile() {
    return baseline;
  }

  Baseline baseline() {
    return baseline == null ? Baseline.NONE : BaselineJson.read(baseline);
  }
}
