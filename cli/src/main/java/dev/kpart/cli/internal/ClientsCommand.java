package dev.kpart.cli.internal;

import dev.kpart.Client;
import dev.kpart.Clients;
import dev.kpart.Key;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.locate.ClientsLayout;
import dev.kpart.internal.locate.ClientsReport;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "clients",
    description = "List where each client puts keys, and how to match Java.",
    footer = {"  kpart clients", "  kpart clients sarama"})
final class ClientsCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "Show only clients or schemes whose name contains this, in full detail.")
  private String name = "";

  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    List<Client> clients = Clients.matching(name);
    if (clients.isEmpty()) {
      throw new BadInputException(
          "No client or scheme has "
              + Key.of(name).quoted()
              + " in its name; 'kpart clients' lists them all.");
    }
    format.print(
        kpart.terminal(),
        new ClientsReport(clients),
        name.isEmpty() ? ClientsLayout::overview : ClientsLayout::details,
        ReportCsv::write);
    return ExitCode.OK;
  }
}
