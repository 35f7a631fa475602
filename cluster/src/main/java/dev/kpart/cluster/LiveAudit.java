package dev.kpart.cluster;

import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.ClusterAudit;
import dev.kpart.cluster.internal.scan.GroupChoice;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.audit.AuditWording;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Expectation;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Audits a topic on a cluster, as {@code kpart audit} does. It joins no group and writes nothing.
 * Not thread-safe.
 *
 * <pre>{@code
 * TopicAudit report = LiveAudit.of(Map.of("bootstrap.servers", "kafka:9092")).report("orders");
 * }</pre>
 *
 * <p>Bad input, such as a topic that does not exist, gets an {@link IllegalArgumentException}. A
 * cluster that fails gets another {@link RuntimeException}. Both name the cause.
 */
public final class LiveAudit {
  private final Map<String, String> properties;
  private final String bootstrapServers;
  private final List<String> groups = new ArrayList<>();
  private @Nullable Scheme expected;
  private @Nullable Instant since;
  private @Nullable RecordField sequence;
  private @Nullable RecordField keyFrom;
  private Duration timeout = Duration.ofSeconds(15);
  private Clock clock = Clock.systemUTC();

  private LiveAudit(Map<String, String> properties) {
    this.properties = Map.copyOf(properties);
    this.bootstrapServers = properties.getOrDefault("bootstrap.servers", "");
    if (bootstrapServers.isBlank()) {
      throw new BadInputException("The client properties have no bootstrap.servers; add it.");
    }
  }

  /** Takes Java client properties, which must include {@code bootstrap.servers}. */
  public static LiveAudit of(Map<String, String> clientProperties) {
    return new LiveAudit(clientProperties);
  }

  /** Makes any active writer with another scheme the error {@code unexpected-scheme}. */
  public LiveAudit expect(Scheme scheme) {
    expected = scheme;
    return this;
  }

  /**
   * Checks each key's order by a field, such as {@code value:/version} or {@code header:seq}, and
   * not by timestamps. A value must be JSON.
   */
  public LiveAudit sequence(String field) {
    sequence = RecordFields.parse(field, null);
    return this;
  }

  /** Judges the records as if this field were their key. */
  public LiveAudit keyFrom(String field) {
    keyFrom = RecordFields.parse(field, null);
    return this;
  }

  /** Adds a consumer group to those that are judged. */
  public LiveAudit group(String group) {
    groups.add(group);
    return this;
  }

  /** Reads only the records stamped at or after this time. */
  public LiveAudit since(Instant time) {
    since = time;
    return this;
  }

  /** Sets how long the cluster may make no progress: 15 seconds unless set. */
  public LiveAudit timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  /** Sets the clock that tells which timestamps are in the future. */
  public LiveAudit clock(Clock other) {
    clock = other;
    return this;
  }

  /** Connects, reads the topic's committed records, and returns the report. */
  public TopicAudit report(String topic) {
    return audit(topic, expected);
  }

  /**
   * Checks that every record of the topic is where this scheme puts its key.
   *
   * @throws AssertionError with the cause and the fix, if one is not, if no record has a key, or if
   *     an open transaction hides some
   */
  public void assertPlacedBy(String topic, Scheme scheme) {
    AuditWording.requirePlacedBy(audit(topic, scheme), scheme);
  }

  private TopicAudit audit(String topic, @Nullable Scheme scheme) {
    try (Connection connection = Connection.open(bootstrapServers, properties, timeout)) {
      TopicScan scan =
          new TopicScan(connection, TableOptions.defaults(JacksonKeys.INSTANCE).withClock(clock))
              .range(new ScanRange(since, null, null))
              .groups(new GroupChoice(groups, false));
      return new ClusterAudit(
              connection,
              scan,
              any -> new AuditRequest(Expectation.of(scheme), null, sequence, keyFrom))
          .topic(topic, open -> {});
    }
  }
}
