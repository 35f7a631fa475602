package dev.kpart.internal.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.check.Measured;
import dev.kpart.internal.order.RecentOrder;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.writers.KnownWriter;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import dev.kpart.internal.writers.WriterInference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics of a watch as they come and go, and the findings that are raised for each name. */
public final class WatchedTopics {
  /** A deletion may be meant, so it is not reported for ever. */
  private static final long GONE_MILLIS = Duration.ofHours(1).toMillis();

  private static final int MOST_REMEMBERED = 10_000;

  /** One name, which outlives a topic that is deleted. */
  private final class Name {
    final String name;
    final RaisedFindings raised;
    final TopicRules rules;
    @Nullable FollowedTopic topic;

    /** The last topic of this name, as a baseline would have it. */
    Baseline.@Nullable Topic deleted;

    /** Until when it counts as gone. */
    long goneUntil = Long.MIN_VALUE;

    Name(String name) {
      this.name = name;
      rules = request.policy().of(name);
      raised =
          new RaisedFindings(
              request.baseline().topic(name).map(Baseline.Topic::findings).orElse(List.of()));
    }

    void follow(ListedTopic listed, boolean isNew, long now) {
      Baseline.Topic saved =
          request.baseline().topic(name).filter(Baseline.Topic::hadKeys).orElse(null);
      Baseline.Topic before =
          saved != null
              ? saved
              : requireNonNullElse(deleted, Baseline.Topic.unknown(name, listed.partitions()));
      WatchSettings settings =
          new WatchSettings(
              name,
              request.options(),
              rules.expected(request.expected()),
              before,
              saved == null && deleted != null,
              request.quiet());
      RecordField sequence = rules.orderedBy(request.sequence());
      OrderWatch order =
          sequence == null ? null : new OrderWatch(sequence, recent, settings.newRecurrence());
      topic =
          new FollowedTopic(
              listed,
              settings,
              new RuledTopic(settings, listed.partitions(), rules, order),
              () -> tell(WatchEvent.Kind.WATCHING, null));
      goneUntil = Math.min(goneUntil, now + request.quiet().toMillis());
      topic.start(listed, isNew, histories);
    }

    void lose(long now) {
      if (topic != null) {
        KnownWriter writer =
            topic.watch.expected() instanceof Hashed rule ? KnownWriter.of(rule) : null;
        deleted =
            new Baseline.Topic(
                name,
                topic.partitions(),
                Stream.ofNullable(writer).toList(),
                writer,
                topic.watch.forms(),
                List.of());
      }
      topic = null;
      goneUntil = now + GONE_MILLIS;
    }

    void tell(WatchEvent.Kind kind, @Nullable Finding finding) {
      Rule writer = topic == null ? null : topic.watch.expected();
      events.accept(
          new WatchEvent(
              request.options().clock().instant().truncatedTo(ChronoUnit.MILLIS),
              name,
              rules.owner(),
              kind,
              finding,
              topic != null ? topic.partitions() : deleted == null ? 0 : deleted.partitions(),
              writer == null ? null : writer.name()));
    }
  }

  private final WatchRequest request;
  private final Function<String, CompletableFuture<@Nullable WriterInference>> histories;
  private final Consumer<WatchEvent> events;
  private final Map<String, Name> names = new TreeMap<>();
  private final RecentOrder recent;
  private boolean hasStarted;

  /** {@code histories} infers a topic's writers from its whole log, and gives null if it cannot. */
  public WatchedTopics(
      WatchRequest request,
      Function<String, CompletableFuture<@Nullable WriterInference>> histories,
      Consumer<WatchEvent> events) {
    this.request = request;
    this.histories = histories;
    this.events = events;
    recent = new RecentOrder(request.options().memoryBytes() / 2);
  }

  /** Takes all the topics that there are now. {@code ended} gets those to fetch no more of. */
  public void update(
      Map<String, ListedTopic> listing, BiConsumer<String, FollowedTopic> ended, long now) {
    if (!hasStarted) {
      request.baseline().topics().stream()
          .map(Baseline.Topic::topic)
          .filter(name -> request.selected().test(name) && !listing.containsKey(name))
          .forEach(name -> names.computeIfAbsent(name, Name::new).lose(now));
    }
    for (Name name : names.values()) {
      ListedTopic listed = listing.get(name.name);
      if (name.topic != null && (listed == null || !listed.id().equals(name.topic.id))) {
        ended.accept(name.name, name.topic);
        name.lose(now);
      }
    }
    for (ListedTopic listed : listing.values()) {
      Name name = names.computeIfAbsent(listed.name(), Name::new);
      if (name.topic == null) {
        name.follow(listed, hasStarted, now);
      } else {
        name.topic.update(listed, now);
      }
    }
    hasStarted = true;
    if (names.size() > listing.size() + MOST_REMEMBERED) {
      names
          .values()
          .removeIf(
              name -> name.topic == null && name.raised.list().isEmpty() && now >= name.goneUntil);
    }
  }

  public Optional<FollowedTopic> topic(String name) {
    return Optional.ofNullable(names.get(name)).map(known -> known.topic);
  }

  public void forEach(BiConsumer<String, FollowedTopic> action) {
    names.values().stream()
        .filter(name -> name.topic != null)
        .forEach(name -> action.accept(name.name, requireNonNull(name.topic)));
  }

  /**
   * Raises and clears findings.
   *
   * @param patience how late a topic may be before that is a finding
   * @param clusterFailure why the cluster cannot be reached, if so
   */
  public List<WatchStatus> judge(long now, long patience, @Nullable String clusterFailure) {
    List<WatchStatus> all = new ArrayList<>();
    for (Name name : names.values()) {
      FollowedTopic topic = name.topic;
      List<Measured> holding = new ArrayList<>();
      if (now < name.goneUntil) {
        holding.add(
            Measured.of(
                topic == null ? CheckWording.gone(List.of(name.name)) : WatchGaps.recreated()));
      }
      if (topic != null) {
        holding.addAll(topic.holding(now, patience, clusterFailure));
      }
      name.raised.update(holding, name::tell);
      if (topic != null || !holding.isEmpty()) {
        all.add(
            topic != null
                ? topic.status(now, name.raised.list())
                : WatchStatus.gone(name.name, name.rules.owner(), name.raised.list()));
      }
    }
    return all;
  }
}
