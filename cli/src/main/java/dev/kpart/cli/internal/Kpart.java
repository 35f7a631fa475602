package dev.kpart.cli.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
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
    description = "Locate, audit, plan and migrate Kafka partitioning.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  kpart demo",
      "  kpart locate KH01 -n 8",
      "  kpart audit -b localhost:9092 -t orders"
    })
final class Kpart implements Callable<Integer> {
  private final Terminal terminal;

  @Spec private CommandSpec spec;

  private Kpart(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Builds the parser: for the one command that the arguments name, or else for all. */
  static CommandLine commandLine(Terminal terminal, String... args) {
    CommandLine cli = new CommandLine(new Kpart(terminal));
    Map<String, Class<?>> commands = commands();
    // Reading every command's annotations would be a large part of a short run.
    if (args.length > 0 && commands.containsKey(args[0])) {
      cli.addSubcommand(commands.get(args[0]));
    } else {
      commands.values().forEach(cli::addSubcommand);
    }
    return cli;
  }

  /** Runs one command line and returns its exit code. */
  static int run(Terminal terminal, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return args.length > 1 ? run(terminal, args[1], "--help") : run(terminal, "--help");
    }
    CommandLine cli = commandLine(terminal, args);
    Failures failures = new Failures(terminal);
    cli.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(
                terminal.colour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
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

  private static Map<String, Class<?>> commands() {
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    // Where keys land.
    commands.put("locate", LocateCommand.class);
    commands.put("clients", ClientsCommand.class);

    // What went wrong.
    commands.put("audit", AuditCommand.class);
    commands.put("copartition", CopartitionCommand.class);
    commands.put("find", FindCommand.class);
    commands.put("lag", LagCommand.class);

    // Every day.
    commands.put("check", CheckCommand.class);
    commands.put("watch", WatchCommand.class);

    // What if.
    commands.put("skew", SkewCommand.class);
    commands.put("grow", GrowCommand.class);
    commands.put("assign", AssignCommand.class);
    commands.put("unkeyed", UnkeyedCommand.class);

    // Putting it right.
    commands.put("vectors", VectorsCommand.class);
    commands.put("migrate", MigrateCommand.class);
    commands.put("repair", RepairCommand.class);

    // Setting up.
    commands.put("profiles", ProfilesCommand.class);
    // Trying it out.
    commands.put("demo", DemoCommand.class);
    commands.put("lab", LabCommand.class);

    return commands;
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
