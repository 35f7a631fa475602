package dev.kpart.cli.internal;

import dev.kpart.Schemes;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.formats.internal.text.VectorsText;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.vectors.Vectors;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "vectors",
    description = {
      "Print test vectors for porting a scheme to another language.",
      "Text output is tab-separated. To have a port's mistake named, let it print partition, tab,"
          + " key_hex for each row, and audit that."
    },
    footer = {
      "  kpart vectors --scheme murmur2 > vectors.tsv",
      "  kpart vectors -n 12 | ./my-port | kpart audit -i - -n 12 --key-type hex"
    })
final class VectorsCommand implements Callable<Integer> {
  private static final int MOST_COUNTS = 100;

  @ParentCommand private Kpart kpart;

  @Option(
      names = "--scheme",
      paramLabel = "NAME",
      description = "A scheme or a client (default: murmur2, as in Java).")
  private String scheme = "murmur2";

  @Option(
      names = {"-n", "--partitions"},
      split = ",",
      paramLabel = "N",
      description = "Up to 100 partition counts (default: 1,3,7,8,12,100).")
  private @Nullable List<Integer> counts;

  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    if (counts != null && counts.size() > MOST_COUNTS) {
      throw new BadInputException(
          "-n takes at most " + MOST_COUNTS + " counts, but got " + counts.size() + ".");
    }
    Vectors vectors =
        Vectors.of(Schemes.named(scheme), counts == null ? Vectors.DEFAULT_COUNTS : counts);
    Terminal terminal = kpart.terminal();
    // Not through the page, which would escape the tabs.
    format.print(
        terminal,
        vectors,
        all -> {
          VectorsText.print(all, terminal.out());
          return new Layout();
        },
        ReportCsv::write);
    return ExitCode.OK;
  }
}
