package dev.kpart.cluster.internal.repair;

import dev.kpart.audit.InferredWriter;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.scan.RangeReader;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Pause;
import dev.kpart.internal.Progress;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.repair.RepairReport.Action;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;

/** One run of {@code kpart repair}: writes a tombstone wherever a deleted key's value is left. */
public final class Repair implements AutoCloseable {
  private static final int EXAMPLES = 10;

  private final Connection connection;
  private final TableOptions options;
  private final Progress progress;
  private final SpillDirectory spillDirectory;
  private final Sorter<Entry> listing;
  private KeyDisplay display = KeyDisplay.BYTES;
  private final Map<Action, Smallest<Entry>> examples = new EnumMap<>(Action.class);

  public Repair(Connection connection, TableOptions options, Progress progress) {
    this.connection = connection;
    this.options = options;
    this.progress = progress;
    this.spillDirectory = options.sorterSpace();
    this.listing = new Sorter<>(spillDirectory, new EntryCodec(), Comparator.naturalOrder());
  }

  /**
   * Plans the repair, and carries it out if {@code execute}.
   *
   * @param settle how long the topic must lie still to count as stopped
   */
  public RepairReport run(String name, boolean execute, Duration settle) {
    TopicInfo topic = connection.describe(name);
    requireCompacted(topic);
    Instant settled = Instant.now().plus(settle);
    long[] ends = ends(topic);
    try (KeyTable table = new TopicScan(connection, options).progress(progress).read(name)) {
      InferredWriter current = WriterInference.of(table).current();
      InferredWriter trusted = current == null || current.tentative() ? null : current;
      TopicKeys keys =
          TopicKeys.toShow(
              table, trusted == null ? PlainKeys.CODEC : Rule.Hashed.of(trusted).codec());
      display = keys.display();
      RepairableKeys found = new RepairableKeys(trusted, this::list);
      table.visit(found);
      if (execute) {
        Pause.of(Duration.between(Instant.now(), settled));
        requireStill(topic, ends, table);
      }
      long recreated = execute && found.tombstones > 0 ? repair(topic, ends, table, found) : 0;
      return new RepairReport(
          name,
          execute,
          trusted == null ? null : trusted.scheme(),
          found.tombstones,
          found.repairedKeys,
          found.doubtfulKeys,
          found.staleTwins,
          recreated,
          shown(Action.TOMBSTONE),
          shown(Action.DOUBTFUL),
          shown(Action.RECREATED),
          Stream.concat(
                  RepairFindings.of(topic, table.source(), found, recreated).stream(),
                  SchemaWording.ofRegistry(keys).stream())
              .toList());
    }
  }

  /** Hands over every key that the report counts, but for stale twins, in order, once. */
  public void listKeys(Consumer<Entry> sink) {
    listing.drain(entry -> sink.accept(entry.shownBy(display)));
  }

  @Override
  public void close() {
    spillDirectory.close();
  }

  private static void requireCompacted(TopicInfo topic) {
    if (topic.internal() || topic.name().startsWith("__")) {
      throw new BadInputException(
          topic.name() + " is an internal topic; repair only your applications' topics.");
    }
    Boolean compacted = topic.compacted();
    if (compacted == null) {
      throw new IncompleteException(
          "Cannot tell whether %s is compacted; grant this principal DescribeConfigs on it."
              .formatted(topic.name()));
    }
    if (!compacted) {
      throw new BadInputException(
          ("%s is not compacted, so a tombstone would remove nothing; 'kpart migrate' puts each"
                  + " key's records back in one partition.")
              .formatted(topic.name()));
    }
  }

  private void requireStill(TopicInfo topic, long[] ends, KeyTable table) {
    connection.requireUnchanged(topic);
    if (table.source().hidesRecords() || !Arrays.equals(ends, ends(topic))) {
      throw new BadInputException(
          ("%s is being written, and a tombstone could delete a key that is created again"
                  + " meanwhile; stop its producers and run this again.")
              .formatted(topic.name()));
    }
  }

  /** Writes the tombstones, and counts their keys that got a value after these ends. */
  private long repair(TopicInfo topic, long[] ends, KeyTable table, RepairableKeys found) {
    Recreations recreations = new Recreations(spillDirectory);
    progress.start("writing tombstones", found.tombstones, "records");
    try (TombstoneWriter writer = new TombstoneWriter(connection, topic.name(), progress)) {
      table.visit(
          new RepairableKeys(
              found.current,
              entry -> {
                if (entry.action() == Action.TOMBSTONE) {
                  writer.write(entry.key(), entry.partition());
                  recreations.repaired(entry);
                }
              }));
      writer.flush();
    } finally {
      progress.finish();
    }
    // A transaction that is still open may yet commit, and no later run could tell.
    new RangeReader(connection)
        .uncommitted()
        .readInOrder(topic, ends, ends(topic), recreations::gained);
    connection.requireUnchanged(topic);
    return recreations.list(this::list);
  }

  private long[] ends(TopicInfo topic) {
    return connection.offsets(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  private void list(Entry entry) {
    examples(entry.action()).add(0, entry);
    listing.add(entry);
  }

  private List<Entry> shown(Action action) {
    return examples(action).items().stream().map(entry -> entry.shownBy(display)).toList();
  }

  private Smallest<Entry> examples(Action action) {
    return examples.computeIfAbsent(action, unused -> new Smallest<>(EXAMPLES));
  }
}
