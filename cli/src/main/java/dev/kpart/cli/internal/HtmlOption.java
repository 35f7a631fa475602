package dev.kpart.cli.internal;

import dev.kpart.formats.internal.html.HtmlDrawer;
import dev.kpart.formats.internal.html.HtmlReport;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.report.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The --html flag. */
final class HtmlOption {
  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as one self-contained HTML file.")
  private @Nullable Path file;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  boolean isGiven() {
    return file != null;
  }

  /** Refuses a file that cannot be written, or that the command reads or writes already. */
  void check(@Nullable Path input, @Nullable Path keysOut) {
    check(input, "--keys-out", keysOut);
  }

  /** The same, where another flag names the other file that is written. */
  void check(@Nullable Path input, String flag, @Nullable Path other) {
    OutputFile.check(file, input);
    if (file != null && other != null && absolute(file).equals(absolute(other))) {
      throw new BadInputException("--html and " + flag + " name the same file; give each its own.");
    }
  }

  void write(String command, @Nullable ClusterStamp stamp, Supplier<Layout> report) {
    if (file == null) {
      return;
    }
    TypedFlags typed = TypedFlags.of(spec);
    String title = "kpart " + command;
    HtmlReport.Heading heading =
        new HtmlReport.Heading(
            title,
            typed.value("--topic"),
            typed.value("--input"),
            stamp == null ? null : stamp.cluster(),
            stamp == null ? Instant.now() : stamp.time(),
            title + typed.shown(flag -> true));
    String html = HtmlReport.of(heading, new HtmlDrawer().draw(report.get()));
    OutputFile.write(
        file,
        out -> {
          try {
            out.write(html);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
