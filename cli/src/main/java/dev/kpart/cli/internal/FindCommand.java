package dev.kpart.cli.internal;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.find.Finder;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.formats.internal.csv.ReportCsv;
import dev.kpart.formats.internal.keys.SchemaKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.find.FindCode;
import dev.kpart.internal.find.FindLayout;
import dev.kpart.internal.find.FindReport;
import dev.kpart.internal.find.Query;
import dev.kpart.internal.find.Search;
import dev.kpart.internal.find.TopicsSearched;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "find",
    description = "Show one key's records, in order of time.",
    footer = {
      "  kpart find cust-00004 -b localhost:9092 -t orders",
      "  kpart find 4242 -t orders --key-type avro --key-schema id.avsc",
      "  kpart find '{\"id\":4242}' -t orders --format json",
      "  kpart find '{\"id\":4242}' -t orders -r http://localhost:8081",
      "  kpart find cust-00004 -t '.*' --sequence value:/version",
      "  kpart find -t orders --where value:/customer=cust-00004"
    })
final class FindCommand implements Callable<Integer> {
  @ParentCommand private Kpart kpart;

  @Parameters(
      paramLabel = "KEY",
      arity = "0..1",
      description = "The key to find. With --where it may be left out.")
  private @Nullable String key;

  @Option(
      names = {"-t", "--topic"},
      required = true,
      paramLabel = "TOPIC",
      description = "The topic to search, or a regular expression for several.")
  private String topic;

  @Option(
      names = "--all-partitions",
      description = "Also match keys that differ in letter case or surrounding spaces.")
  private boolean allPartitions;

  @Option(
      names = "--likely-partitions",
      description =
          "Read only where the partitioners in a sample would put the key. It is quicker, and"
              + " misses a stray producer's records.")
  private boolean likelyPartitions;

  @Option(
      names = "--where",
      paramLabel = "FIELD=VALUE",
      description =
          "Only records with this value in header:NAME, value:/json/pointer or key:/json/pointer."
              + " Repeatable.")
  private List<String> where = new ArrayList<>();

  @Option(
      names = "--expect",
      paramLabel = "SCHEME",
      description =
          "Mark the records that this scheme or client would put elsewhere (default: the topic's"
              + " own).")
  private @Nullable Scheme expected;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "List at most the newest N records (default: 100000). All are counted.")
  private int limit = 100_000;

  @Mixin private SequenceOption sequence;
  @Mixin private KeyOptions keyOptions;
  @Mixin private ClusterOptions cluster;
  @Mixin private RangeOptions rangeOptions;
  @Mixin private ResourceOptions resources;
  @Mixin private FormatOption format;

  @Override
  public Integer call() {
    if (key == null && where.isEmpty()) {
      throw new BadInputException("Give the KEY to find, or --where FIELD=VALUE.");
    }
    if (allPartitions && likelyPartitions) {
      throw new BadInputException("Give --all-partitions or --likely-partitions, not both.");
    }
    if (limit < 1) {
      throw new BadInputException("--limit must be at least 1, but is " + limit + ".");
    }
    KeyCodecs codecs = keyOptions.codecs(cluster);
    Query query = key == null ? null : query(key);

    // A field remembers what it met, so each topic gets its own.
    Supplier<Search> search =
        () ->
            new Search(
                query,
                where.stream()
                    .map(filter -> RecordFields.parseFilter(filter, codecs.registry()))
                    .toList(),
                limit,
                expected,
                sequence.field(codecs.registry()));
    Search first = search.get();
    TopicPattern pattern = new TopicPattern(topic, List.of());
    ScanRange range = rangeOptions.range();
    TableOptions options = resources.options().withCodecs(codecs);
    Terminal terminal = kpart.terminal();
    TopicsSearched found;
    try (Connection connection = cluster.connect(terminal, resources.maxRate())) {
      Finder finder = new Finder(connection, options, terminal.progress());
      found =
          pattern.name().isPresent()
              ? new TopicsSearched(List.of(finder.find(topic, first, range)), List.of())
              : finder.findInAll(pattern, search, range);
    }
    if (pattern.name().isPresent()) {
      format.print(
          terminal, cluster.stamp(), found.topics().get(0), FindLayout::of, ReportCsv::write);
    } else {
      format.print(terminal, cluster.stamp(), found, FindLayout::ofTopics, ReportCsv::write);
    }
    if (format.format() == FormatOption.Format.CSV) {
      found.findings().forEach(terminal::warn);
      for (FindReport report : found.topics()) {
        report.findings().forEach(terminal::warn);
        if (pattern.name().isPresent()) {
          terminal.warn(FindCode.PARTITIONS_READ.info(FindLayout.coverage(report), null));
        }
      }
    }
    return !found.findings().isEmpty()
        ? ExitCode.INCOMPLETE
        : found.matched() > 0 ? ExitCode.OK : ExitCode.PROBLEMS;
  }

  private Query query(String text) {
    // Unless a schema is named, the search itself tries every one that the topic has.
    if (keyOptions.onlyDecodes()
        || (keyOptions.asksRegistry()
            && !keyOptions.namesSchema()
            && keyOptions.registry() != null)) {
      return new Query(Key.of(text), Query.Encoding.PLAIN, reach(), limit);
    }
    Key bytes = keyOptions.encode(text);
    Query.Encoding encoding = Query.Encoding.PLAIN;
    if (keyOptions.encoder() instanceof SchemaKeys keys) {
      bytes = keys.display().of(bytes);
      encoding =
          keys.schema().format() != KeySchema.Format.AVRO
              ? Query.Encoding.FIELDS
              : keys.schemaId() == null ? Query.Encoding.AVRO : Query.Encoding.FRAMED_AVRO;
    }
    return new Query(bytes, encoding, reach(), limit);
  }

  private Query.Reach reach() {
    return allPartitions
        ? Query.Reach.EVERY_LOOKALIKE
        : likelyPartitions ? Query.Reach.LIKELY_PARTITIONS : Query.Reach.EVERY_PARTITION;
  }
}
