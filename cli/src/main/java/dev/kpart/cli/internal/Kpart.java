package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The top-level command and the list of its subcommands. */
@Command(
    name = "kpart",
    mixinStandardHelpOptions = true,
    versionProvider = Kpart.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Find out why Kafka records are out of order, and change topics safely.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  kpart demo",
      "  kpart audit -b localhost:9092 -t orders",
      "  kpart lag -b localhost:9092 --group billing"
    })
final class Kpart implements Callable<Integer> {
  /** The name is repeated here so that finding a command reads no annotation. */
  private record Subcommand(String name, Class<?> type) {}

  private final Terminal terminal;

  @Spec private CommandSpec spec;

  private Kpart(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Builds the parser: for the one command that the arguments name, or else for all. */
  static CommandLine commandLine(Terminal terminal, String... args) {
    CommandLine cli = new CommandLine(new Kpart(terminal));
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    commands()
        .values()
        .forEach(group -> group.forEach(one -> commands.put(one.name(), one.type())));
    // Reading every command's annotations would be a large part of a short run.
    if (args.length > 0 && commands.containsKey(args[0])) {
      cli.addSubcommand(commands.get(args[0]));
    } else {
      cli.getHelpSectionMap().remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
      cli.getHelpSectionMap()
          .put(
              UsageMessageSpec.SECTION_KEY_COMMAND_LIST,
              help -> help.subcommands().isEmpty() ? "" : listByJob(help));
      commands.values().forEach(cli::addSubcommand);
    }
    return cli.registerConverter(Scheme.class, Schemes::named);
  }

  /** Runs one command line and returns its exit code. */
  static int run(Terminal terminal, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return args.length > 1 ? run(terminal, args[1], "--help") : run(terminal, "--help");
    }
    CompletableFuture<?> warmUp = KafkaWarmUp.start(args);
    CommandLine cli = commandLine(terminal, args);
    Failures failures = new Failures(terminal);
    cli.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(
                terminal.colour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
        .setExecutionStrategy(
            parsed -> {
              boolean runs = parsed.hasSubcommand() && !parsed.subcommand().isUsageHelpRequested();
              if (runs) {
                UnusedFlags.warnBefore(parsed.subcommand(), terminal);
              }
              warmUp.join();
              int exitCode = new CommandLine.RunLast().execute(parsed);
              if (runs) {
                UnusedFlags.warnAfter(parsed.subcommand(), terminal);
              }
              return exitCode;
            })
        .setParameterExceptionHandler((e, unused) -> failures.usage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failures.report(e));
    try {
      Failures.rejectUndecodable(args);
      int exitCode = cli.execute(args);
      terminal.out().flush();
      return exitCode;
    } catch (RuntimeException | Error e) {
      return failures.report(e);
    }
  }

  /** Returns the commands by the job that they do. */
  private static Map<String, List<Subcommand>> commands() {
    Map<String, List<Subcommand>> commands = new LinkedHashMap<>();
    commands.put(
        "Find out what went wrong:",
        List.of(
            new Subcommand("find", FindCommand.class),
            new Subcommand("audit", AuditCommand.class),
            new Subcommand("lag", LagCommand.class),
            new Subcommand("skew", SkewCommand.class),
            new Subcommand("copartition", CopartitionCommand.class)));
    commands.put(
        "Watch every day:",
        List.of(
            new Subcommand("check", CheckCommand.class),
            new Subcommand("watch", WatchCommand.class)));
    commands.put(
        "Change a topic:",
        List.of(
            new Subcommand("grow", GrowCommand.class),
            new Subcommand("migrate", MigrateCommand.class),
            new Subcommand("repair", RepairCommand.class)));
    commands.put("Connect:", List.of(new Subcommand("profiles", ProfilesCommand.class)));
    commands.put(
        "Learn and try things out:",
        List.of(
            new Subcommand("demo", DemoCommand.class),
            new Subcommand("lab", LabCommand.class),
            new Subcommand("locate", LocateCommand.class),
            new Subcommand("assign", AssignCommand.class),
            new Subcommand("unkeyed", UnkeyedCommand.class)));
    commands.put(
        "Port a partitioner:",
        List.of(
            new Subcommand("clients", ClientsCommand.class),
            new Subcommand("vectors", VectorsCommand.class)));
    return commands;
  }

  private static String listByJob(CommandLine.Help help) {
    StringBuilder list = new StringBuilder();
    commands()
        .forEach(
            (job, commands) -> {
              list.append(help.createHeading("%n%s%n", job));
              for (Subcommand command : commands) {
                String summary =
                    requireNonNull(help.subcommands().get(command.name()))
                        .commandSpec()
                        .usageMessage()
                        .description()[0];
                list.append("  %-12s %s%n".formatted(command.name(), summary));
              }
            });
    return list.toString();
  }

  Terminal terminal() {
    return terminal;
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(terminal.err());
    return ExitCode.BAD_INPUT;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"kpart " + Kpart.class.getPackage().getImplementationVersion()};
    }
  }
}
