package dev.kpart.cli.internal;

import dev.kpart.formats.internal.json.Json;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.report.Layout;
import java.io.PrintWriter;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The --format flag, and printing a report in the format chosen. */
final class FormatOption {
  enum Format {
    TEXT,
    JSON,
    CSV
  }

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), json or csv.")
  private Format format = Format.TEXT;

  FormatOption() {}

  /** For a command whose own flag has further formats. */
  FormatOption(Format format) {
    this.format = format;
  }

  Format format() {
    return format;
  }

  <R> void print(
      Terminal terminal, R report, Function<R, Layout> text, BiConsumer<R, PrintWriter> csv) {
    print(terminal, null, report, text, csv);
  }

  /** The same for a report that may come from a cluster, which it then names. */
  <R> void print(
      Terminal terminal,
      @Nullable ClusterStamp stamp,
      R report,
      Function<R, Layout> text,
      BiConsumer<R, PrintWriter> csv) {
    switch (format) {
      case TEXT -> terminal.print(text.apply(report));
      case JSON -> Json.write(stamp, report, terminal.out());
      case CSV -> csv.accept(report, terminal.out());
    }
    if (stamp != null && format == Format.TEXT) {
      terminal.print(new Layout().text(stamp.sentence()));
    }
    terminal.out().flush();
    if (stamp != null && format == Format.CSV) {
      terminal.log(stamp.sentence());
    }
  }
}
