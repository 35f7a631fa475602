package dev.kpart.cluster.internal.repair;

import dev.kpart.audit.InferredWriter;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.producers.ProducerWatch;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.PlainKeys;
import dev.kpart.internal.producers.ProducerStatus;
import dev.kpart.internal.repair.EntryCodec;
import dev.kpart.internal.repair.Recreations;
import dev.kpart.internal.repair.RepairFindings;
import dev.kpart.internal.repair.RepairReport;
import dev.kpart.internal.repair.RepairReport.Action;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.repair.RepairableKeys;
import dev.kpart.internal.spill.Sorter;
import dev.kpart.internal.spill.SpillDirectory;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Smallest;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
   * @param settle how long the topic must lie still to count as stopped; null to go by its
   *     producers' pace
   */
  public RepairReport run(String name, boolean execute, @Nullable Duration settle) {
    TopicInfo topic = connection.describe(name);
    RepairFindings.requireCompacted(topic.source(), topic.internal());
    long[] ends = connection.offsets().written(topic);
    ProducerWatch producers = new ProducerWatch(connection, topic, settle);
    if (execute) {
      producers.look(ends, System.currentTimeMillis());
    }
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
        requireStill(topic, producers, table);
      }
      Recreations recreations =
          execute && found.tombstones > 0
              ? repair(topic, ends, table, found)
              : new Recreations(List.of());
      recreations.recreated().forEach(this::list);
      return new RepairReport(
          name,
          execute,
          trusted == null ? null : trusted.scheme(),
          found.tombstones,
          found.repairedKeys,
          found.doubtfulKeys,
          found.staleTwins,
          recreations.recreated().size(),
          shown(Action.TOMBSTONE),
          shown(Action.DOUBTFUL),
          shown(Action.RECREATED),
          Stream.concat(
                  RepairFindings.of(table.source(), found, recreations).stream(),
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

  private void requireStill(TopicInfo topic, ProducerWatch producers, KeyTable table) {
    ProducerStatus status = producers.await(progress);
    connection.requireUnchanged(topic);
    if (table.source().hidesRecords() || status.kind() == ProducerStatus.Kind.WRITING) {
      throw RepairFindings.beingWritten(topic.name());
    }
    if (!status.stopped()) {
      throw new BadInputException(
          Prose.of("Nothing was written: %s. %s", status.reason(), status.remedy()));
    }
  }

  private Recreations repair(TopicInfo topic, long[] ends, KeyTable table, RepairableKeys found) {
    progress.start("writing tombstones", found.tombstones, "records");
    try (RepairWriter writer =
        new RepairWriter(connection, topic, ends, found.tombstones, progress)) {
      table.visit(
          new RepairableKeys(
              found.current,
              entry -> {
                if (entry.action() == Action.TOMBSTONE) {
                  writer.add(entry);
                }
              }));
      Recreations recreations = writer.finish();
      connection.requireUnchanged(topic);
      return recreations;
    } finally {
      progress.finish();
    }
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
