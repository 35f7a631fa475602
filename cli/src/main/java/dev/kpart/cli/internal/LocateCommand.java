package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.formats.internal.csv.LocationCsv;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.formats.internal.json.LocationJson;
import dev.kpart.formats.internal.text.LocationText;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.find.FindCode;
import dev.kpart.internal.forecast.ForecastCode;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.TopicSchemas;
import dev.kpart.internal.locate.AgreementAdvice;
import dev.kpart.internal.locate.KeyVersion;
import dev.kpart.internal.locate.LocateCode;
import dev.kpart.internal.locate.Location;
import dev.kpart.internal.locate.LocationPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "locate",
    description = "Tell which partition a key lands on, for any client.",
    footer = {
      "  kpart locate KH01 KH02 -n 8",
      "  kpart locate cust-00004 -n 12 --scheme all",
      "  kpart locate 4242 --key-type long -b localhost:9092 -t orders --explain",
      "  kpart locate '{\"id\":7}' -t orders -r http://localhost:8081",
      "  kpart locate -i keys.txt -n 12 --format csv"
    })
@Needs(flags = "-b", anyOf = "--topic")
final class LocateCommand implements Callable<Integer> {
  private static final String DASH_HINT = "put -- before a key that starts with a dash.";

  @ParentCommand private Kpart kpart;

  @Parameters(paramLabel = "KEY", description = "The keys; " + DASH_HINT)
  private List<String> arguments = new ArrayList<>();

  @Option(
      names = {"-n", "--partitions"},
      paramLabel = "N",
      description = "The partition count.")
  private @Nullable Integer partitions;

  @Option(
      names = {"-t", "--topic"},
      paramLabel = "TOPIC",
      description =
          "Take the partition count from this topic, and with a registry the key's schema.")
  private @Nullable String topic;

  @Option(
      names = "--scheme",
      paramLabel = "NAME",
      description =
          "A scheme or a client (default: murmur2, as in Java). Several with commas, or all, are"
              + " shown side by side.")
  private @Nullable String schemeNames;

  @Option(names = "--explain", description = "Show the bytes, hash, masked hash and modulo.")
  private boolean explain;

  @Mixin private KeyOptions keyOptions;
  @Mixin private InputOptions input;
  @Mixin private FormatOption format;
  @Mixin private ClusterOptions cluster;

  @Override
  public Integer call() {
    if (input.isGiven() != arguments.isEmpty()) {
      throw new BadInputException(
          arguments.isEmpty()
              ? "Give the keys as arguments, or a file of them with -i (-i - is standard input)."
              : "Give the keys as arguments or with -i, not both; " + DASH_HINT);
    }
    List<Scheme> schemes = schemes();
    List<Finding> notes = new ArrayList<>();
    List<RegisteredSchema> schemas = registeredSchemas(notes);
    List<Key> keys = new ArrayList<>();
    List<KeyVersion> versions = new ArrayList<>();
    for (String argument : arguments) {
      if (schemas.isEmpty()) {
        keys.add(keyOptions.encode(argument));
      } else {
        versions.addAll(KeyVersion.of(argument, schemas, JacksonKeys.INSTANCE));
      }
    }
    Output output = new Output(schemes, partitionCount(), schemas);
    if (input.isGiven()) {
      notes.addAll(input.keys(kpart.terminal(), keyOptions, output).notes());
    }
    for (Key key : keys) {
      output.key(key);
    }
    for (KeyVersion version : versions) {
      output.printer().print(Location.of(version.key(), schemes, output.count).under(version));
    }
    Finding advice = schemes.size() > 1 && !isAll() ? AgreementAdvice.of(names()) : null;
    if (advice != null && !output.printer().printAdvice(advice)) {
      notes.add(advice);
    }

    output.printer().finish();
    output.caughtUp();
    ClusterStamp stamp = cluster.stamp();
    // Scripts read the text as a table too, so it has no room for this line.
    if (stamp != null && format.format() != FormatOption.Format.JSON) {
      kpart.terminal().log(stamp.sentence());
    }
    KeySchema.Format typed =
        schemas.isEmpty() ? keyOptions.format() : schemas.get(0).schema().format();
    if (typed != null && schemas.isEmpty() && keyOptions.schemaId() == null) {
      notes.add(
          LocateCode.NO_SCHEMA_ID.warning(
              "This is for plain "
                  + typed.title
                  + ". With a schema registry, the schema id is hashed too.",
              "Add --schema-id N if the producer uses Confluent's serializer."));
    }
    if (typed == KeySchema.Format.JSON_SCHEMA) {
      notes.add(
          FindCode.KEY_TYPE.info(
              "This is for the fields in the order typed, with no spaces. Each producer has its own"
                  + " order; 'kpart find' matches any.",
              null));
    }
    if (stamp != null && schemeNames == null) {
      notes.add(
          ForecastCode.SCHEME_ASSUMED.info(
              "This is where Java would put a key; only the count was read from the topic. --scheme"
                  + " names another client, and 'kpart find' shows where a key is.",
              null));
    }
    for (Finding note : notes) {
      kpart.terminal().warn(note);
    }
    return ExitCode.OK;
  }

  /** Returns none unless a registry is to encode the keys, and then loads nothing for it. */
  private List<RegisteredSchema> registeredSchemas(List<Finding> notes) {
    boolean mayHaveSubject = !keyOptions.hasType() && !keyOptions.namesSchema() && topic != null;
    if (!keyOptions.asksRegistry() && !mayHaveSubject) {
      if (keyOptions.registryOption.isGiven()
          && !keyOptions.hasType()
          && !keyOptions.namesSchema()) {
        throw new BadInputException(
            "-r needs to know the key's subject; add -t TOPIC or --key-subject.");
      }
      return List.of();
    }
    SchemaRegistry registry = keyOptions.codecs(cluster).registry();
    List<RegisteredSchema> schemas =
        keyOptions.asksRegistry()
            ? keyOptions.registered(topic)
            // A file may be a dump of exact bytes, so its keys are encoded only if that is asked
            // for.
            : registry == null || (input.isGiven() && !registry.isRequired())
                ? List.of()
                : RegisteredSchemas.ofTopic(registry, requireNonNull(topic), arguments, notes::add);
    if (!schemas.isEmpty()) {
      keyOptions.encodeBy(schemas.get(0));
    }
    return schemas;
  }

  private List<Scheme> schemes() {
    if (schemeNames == null) {
      return List.of(Schemes.MURMUR2);
    }
    return isAll() ? Schemes.all() : names().stream().map(Schemes::named).toList();
  }

  private boolean isAll() {
    return "all".equalsIgnoreCase(schemeNames);
  }

  private List<String> names() {
    return Stream.of(requireNonNull(schemeNames).split(",", -1)).map(String::strip).toList();
  }

  private int partitionCount() {
    if (partitions != null && (topic == null || keyOptions.registryOption.isGiven())) {
      return Checks.partitionCount(partitions);
    }
    if (topic == null || partitions != null) {
      throw new BadInputException(
          topic == null
              ? "Give the partition count with -n, or a topic to take it from with -t."
              : "Give -n or -t, not both; " + DASH_HINT);
    }
    try (Connection connection = cluster.connect(kpart.terminal())) {
      return connection.describe(topic).partitions();
    }
  }

  /** Places and prints keys. Nothing is printed before the first, so a refusal prints nothing. */
  private final class Output implements Input.KeyListener {
    private final List<Scheme> schemes;
    private final int count;
    private final @Nullable KeyDisplay display;
    private @Nullable LocationPrinter printer;

    Output(List<Scheme> schemes, int count, List<RegisteredSchema> schemas) {
      this.display =
          schemas.isEmpty()
              ? keyOptions.display()
              : new KeyDisplay(
                  new KeyDecoder(JacksonKeys.INSTANCE).with(TopicSchemas.of(schemas)), true);
      this.schemes = schemes;
      this.count = count;
    }

    @Override
    public void key(@Nullable Key key) {
      if (key == null) {
        printer().printNullKey(schemes, count);
      } else {
        printer().print(Location.of(display == null ? key : display.of(key), schemes, count));
      }
    }

    @Override
    public void caughtUp() {
      kpart.terminal().out().flush();
    }

    LocationPrinter printer() {
      if (printer == null) {
        Terminal terminal = kpart.terminal();
        printer =
            switch (format.format()) {
              case TEXT -> new LocationText(terminal.out(), terminal.page(), explain);
              case JSON -> new LocationJson(terminal.out(), explain, cluster.stamp());
              case CSV -> new LocationCsv(terminal.out(), explain, display != null);
            };
      }
      return printer;
    }
  }
}
