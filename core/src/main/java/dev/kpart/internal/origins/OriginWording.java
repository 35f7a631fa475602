package dev.kpart.internal.origins;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.OriginCode;
import dev.kpart.internal.audit.Paused;
import dev.kpart.internal.audit.WhoWrote;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.HeaderField;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.ValueSchemaId;
import dev.kpart.internal.writers.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words who wrote the misplaced records, and how to get from there to a process. */
public final class OriginWording {

  private static final String REQUEST_LOG =
      "A broker's kafka.request.logger at DEBUG shows the client id and host of each produce"
          + " request.";

  private final OriginFacts facts;
  private final @Nullable RecordField by;
  private final List<Origin> origins;
  private final OriginFacts.@Nullable Telltale telltale;

  OriginWording(OriginFacts facts) {
    this.facts = facts;
    by = facts.by();
    origins = facts.origins();
    telltale = facts.telltale().orElse(null);
  }

  WhoWrote whoWrote() {
    return new WhoWrote(
        by == null ? WhoWrote.BY_PRODUCER : by.label(), origins(), telltale(), findings());
  }

  private List<TopicAudit.Origin> origins() {
    return origins.stream()
        .map(
            origin ->
                new TopicAudit.Origin(
                    name(origin),
                    origin.members(),
                    origin.id() instanceof OriginId.Producer producer ? producer.id() : null,
                    origin.transactionalId(),
                    origin.clientHint().clients(),
                    origin.scheme(),
                    origin.records(),
                    origin.misplacedRecords(),
                    origin.lastMisplaced(),
                    origin.fixed(),
                    origin.from(),
                    origin.to()))
        .toList();
  }

  private TopicAudit.@Nullable Telltale telltale() {
    return telltale == null
        ? null
        : new TopicAudit.Telltale(
            telltale.field().label(),
            telltale.field().isSecret() ? HeaderField.HIDDEN : telltale.value().text());
  }

  private List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    if (telltale != null) {
      findings.add(telltale(telltale));
    }
    origins.stream()
        .findFirst()
        .filter(origin -> origin.misplacedRecords() > 0 && !facts.isOnlyGrowth())
        .map(this::worst)
        .ifPresent(findings::add);
    if (by != null && origins.size() == 1 && new OriginId.Value(null).equals(origins.get(0).id())) {
      findings.add(FieldFindings.missing(by, "No record has"));
    }
    if (facts.failure() != null && (by != null || !facts.isOnlyGrowth())) {
      findings.add(
          OriginCode.ORIGINS_UNREAD.warning(
              Prose.of("Who wrote the misplaced records is not known. %s", facts.failure()), null));
    }
    return findings;
  }

  private Finding telltale(OriginFacts.Telltale mark) {
    Origin origin = mark.origin();
    String noun = mark.field() instanceof HeaderField ? "header" : "schema id";
    String placed =
        origin.allFit()
            ? "everything with that %s is placed by %s"
                .formatted(noun, placement(requireNonNull(origin.scheme())))
            : origin.scheme() != null
                ? "while they were written, everything with that %s was placed by %s"
                    .formatted(noun, placement(origin.scheme()))
                : "the other records with that %s are in place no more often than by luck"
                    .formatted(noun);
    return OriginCode.TELLTALE
        .info(
            "%s %s, and %s.%s"
                .formatted(
                    origin.misplacedRecords() == 1
                        ? "The one misplaced record has"
                        : "All "
                            + Words.number(origin.misplacedRecords())
                            + " misplaced records have",
                    describe(mark.field(), mark.value()),
                    placed,
                    since(origin)),
            null)
        .about(mark.field().label());
  }

  private Finding worst(Origin origin) {
    long all = origins.stream().mapToLong(Origin::misplacedRecords).sum();
    String clients = origin.clientHint().clients();
    return OriginCode.MISPLACING_ORIGIN.info(
        "%s %s from %s%s.%s%s%s"
            .formatted(
                origin.misplacedRecords() < all
                    ? Words.number(origin.misplacedRecords())
                        + " of the "
                        + Words.count(all, "misplaced record")
                    : all == 1
                        ? "The one misplaced record"
                        : "All " + Words.count(all, "misplaced record"),
                origin.misplacedRecords() == 1 ? "comes" : "come",
                source(origin),
                origin.scheme() == null ? "" : ", placed by " + placement(origin.scheme()),
                clients == null || by != null
                    ? ""
                    : " The batches look like those of " + clients + ".",
                since(origin),
                latestBeside(origin)),
        by != null || telltale != null ? null : toProcess(origin));
  }

  private String placement(Scheme scheme) {
    return scheme
        + (facts.audit().expectedRule() instanceof Rule.Hashed expected
                && expected.scheme().equals(scheme)
            ? " at an earlier count"
            : "");
  }

  /** The origin that has misplaced the most need not be the one that is still at it. */
  private String latestBeside(Origin worst) {
    return origins.stream()
        .filter(
            origin ->
                origin.lastMisplaced() != null
                    && worst.lastMisplaced() != null
                    && origin.lastMisplaced().isAfter(worst.lastMisplaced()))
        .max(Comparator.comparing(origin -> requireNonNull(origin.lastMisplaced())))
        .map(latest -> " The latest comes from " + source(latest) + ".")
        .orElse("");
  }

  /** A silent writer may come back, while one that has placed keys rightly since has changed. */
  private String since(Origin origin) {
    Instant last = origin.lastMisplaced();
    Instant newest = facts.audit().writers.totals.span.end();
    if (last == null || newest == null) {
      return "";
    }
    if (origin.fixed()) {
      return " That producer looks fixed: it has placed keys rightly since "
          + Words.time(last)
          + ".";
    }
    boolean paused = facts.audit().has(Paused.class) || !facts.audit().writers.isStillSplitting();
    if (!paused || origin.to() == null || !origin.to().isBefore(newest)) {
      return "";
    }
    return " That producer has not written since "
        + Words.time(origin.to())
        + (origin.id() instanceof OriginId.Value
            ? ", so nothing shows that it was fixed."
            : ", unless it has restarted with another id.");
  }

  private String source(Origin origin) {
    if (by != null && origin.id() instanceof OriginId.Value value) {
      return value.value() == null
          ? "records without " + Words.escape(by.label())
          : "records with " + describe(by, value.value());
    }
    return (origin.id() instanceof OriginId.Anonymous
            ? "producers without a producer id"
            : name(origin))
        + (origin.transactionalId() == null
            ? ""
            : " (transactional.id " + Key.of(origin.transactionalId()) + ")");
  }

  private static CharSequence toProcess(Origin origin) {
    if (origin.transactionalId() != null) {
      return "Search your services' settings for that transactional.id.";
    }
    String started = origin.from() == null ? "" : " shortly before " + Words.time(origin.from());
    if (origin.id() instanceof OriginId.Producer producer) {
      return "To find the process, search your logs for \"ProducerId set to %s\", which Java wrote%s. librdkafka has producer_id in its statistics. %s"
          .formatted(producer.id(), started.isEmpty() ? " when it started" : started, REQUEST_LOG);
    }
    return Prose.of(
        "%sIf a header or a field of the value names the sender, group by it with %s or %s. %s",
        origin.id() == null
            ? "So many ids suggest a job that starts a new producer each time. "
            : "",
        Flag.BY.to("header:NAME"),
        Flag.BY.to("value:/FIELD"),
        REQUEST_LOG);
  }

  private String name(Origin origin) {
    OriginId id = origin.id();
    return id == null
        ? Words.count(origin.members(), by == null ? "producer" : "other value")
        : name(id, by);
  }

  public static String name(OriginId id, @Nullable RecordField by) {
    if (id instanceof OriginId.Value value) {
      return value.value() == null
          ? "(none)"
          : requireNonNull(by).isSecret() ? HeaderField.HIDDEN : value.value().text();
    }
    if (id instanceof OriginId.Producer producer) {
      return "producer " + producer.id();
    }
    if (id instanceof OriginId.Overflow) {
      return by == null ? "further producers" : "further values";
    }
    String client = ((OriginId.Anonymous) id).hint().likeliest();
    return "no producer id" + (client == null ? "" : " (like " + client + ")");
  }

  private static String describe(RecordField field, Key value) {
    String shown = field.isSecret() ? HeaderField.HIDDEN : value.toString();
    return field instanceof HeaderField header
        ? "header " + header.header() + "=" + shown
        : field == ValueSchemaId.FIELD
            ? "value schema id " + shown
            : Words.escape(field.label()) + "=" + shown;
  }
}
