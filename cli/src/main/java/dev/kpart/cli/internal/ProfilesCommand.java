package dev.kpart.cli.internal;

import dev.kpart.formats.internal.csv.ReportCsv;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "profiles",
    description = "List the saved clusters that --profile can name.",
    footer = {"  kpart profiles", "  kpart audit --profile prod -t orders"})
final class ProfilesCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    format.print(kpart.terminal(), Profiles.ofUser().list(), ProfilesLayout::of, ReportCsv::write);
    return ExitCode.OK;
  }
}
