package dev.kpart.internal.order;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.OrderCheck.Cause;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.table.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words a check of order: how much is wrong, why, who did it, and what stops it. */
public final class OrderWording {
  private static final int MOST_NAMED = 3;

  private final OrderFacts facts;
  private final OrderCounts counts;
  private final String label;

  public OrderWording(OrderFacts facts) {
    this.facts = facts;
    counts = facts.counts();
    label = facts.field() == null ? SequenceField.TIMESTAMP : Words.escape(facts.label());
  }

  /** Returns the check, with its example's key as {@code shown} gives it. */
  public OrderCheck check(UnaryOperator<Key> shown) {
    Cause cause = facts.cause();
    return new OrderCheck(
        facts.label(),
        facts.outOfOrderRecords(),
        facts.outOfOrderKeys(),
        facts.field() == null ? null : Long.valueOf(counts.repeatedRecords),
        facts.missing(),
        cause,
        cause == null
            ? null
            : counts.examples(counts.mainClue(cause)).items().stream()
                .map(
                    one ->
                        new OrderCheck.Excerpt(
                            shown.apply(one.key()), one.partition(), one.records()))
                .findFirst()
                .orElse(null));
  }

  /** Returns whether a field was named that no key has twice, so that nothing was checked. */
  public boolean showsNothing() {
    return facts.field() != null && counts.comparedKeys == 0;
  }

  /** Returns whether the user has asked about order, or it is broken. */
  public boolean isWorthTelling() {
    return facts.field() != null || facts.outOfOrderRecords() > 0;
  }

  /** Returns what a headline says of order, to follow what it says of the keys' places. */
  public String headline() {
    if (facts.outOfOrderRecords() > 0) {
      return outOfOrder();
    }
    if (showsNothing() || !facts.isExact()) {
      return "order by " + label + " was not checked";
    }
    long missing = requireNonNullElse(facts.missing(), 0L);
    List<String> flaws = new ArrayList<>();
    if (counts.repeatedRecords > 0) {
      flaws.add(Words.number(counts.repeatedRecords) + " repeated");
    }
    if (missing > 0) {
      flaws.add(Words.number(missing) + " missing");
    }
    return (facts.field() == null
            ? "no key's timestamps go back"
            : "no record is out of order by " + label)
        + (flaws.isEmpty() ? "" : ", but " + Words.list(flaws));
  }

  public List<Finding> findings(UnaryOperator<Key> shown) {
    List<Finding> findings = new ArrayList<>();
    Cause cause = facts.cause();
    if (cause != null) {
      findings.add(outOfSequence(cause));
    } else if (!facts.isExact()) {
      findings.add(
          OrderCode.ORDER_NOT_CHECKED.info(
              "Timestamps could not be checked in one read, since the records do not come in the"
                  + " order of their offsets.",
              "Save the dump to a file, which can be read twice."));
    }
    long missing = requireNonNullElse(facts.missing(), 0L);
    if (missing > 0) {
      findings.add(
          OrderCode.MISSING_RECORDS
              .warning(
                  "%s counts by one within each key, and %s never came, as for key %s."
                      .formatted(
                          label,
                          Words.count(missing, "number"),
                          shown.apply(counts.keysWithGaps.items().get(0)).quoted()),
                  "Unless the application skips numbers, look for sends that failed unnoticed or"
                      + " had acks below all, and for an unclean leader election.")
              .about(facts.label()));
    }
    RecordField field = facts.field();
    if (field != null) {
      findings.addAll(FieldFindings.undecoded(field));
      findings.addAll(unchecked(field));
    }
    return findings;
  }

  /** Words the breaks, of which there must be one, and adds one key's values around a break. */
  public Finding withExample() {
    Finding found = outOfSequence(requireNonNull(facts.cause()));
    OrderCheck.Excerpt example = check(key -> key).example();
    if (example == null) {
      return found;
    }
    List<OrderCheck.Step> steps = example.records();
    return FindingCode.reworded(
        found,
        "%s Key %s on p%s has %s, up to offset %s."
            .formatted(
                found.message(),
                example.key().quoted(),
                example.partition(),
                steps.stream().map(OrderCheck.Step::sequence).collect(Collectors.joining(", ")),
                steps.get(steps.size() - 1).offset()));
  }

  private Finding outOfSequence(Cause cause) {
    String extent =
        facts.outOfOrderRecords() == 0
            ? Words.count(counts.repeatedRecords, "record", "repeats", "repeat")
                + " the highest "
                + label
                + " that the key has had"
            : outOfOrder()
                + (counts.repeatedRecords == 0
                    ? ""
                    : ", and " + Words.number(counts.repeatedRecords) + " more repeated");
    Clue clue = counts.mainClue(cause);
    return OrderCode.OUT_OF_SEQUENCE
        .errorIf(
            facts.field() != null && facts.outOfOrderRecords() > 0,
            Words.sentence(extent)
                + " "
                + why(cause, clue)
                + (facts.field() == null
                    ? " Event times and differing clocks do this too, and may be harmless."
                    : ""),
            fix(cause, clue))
        .about(facts.label());
  }

  private String outOfOrder() {
    return "%s%s of %s %s out of order by %s"
        .formatted(
            facts.isExact() ? "" : "at least ",
            Words.count(facts.outOfOrderRecords(), "record"),
            Words.count(facts.outOfOrderKeys(), "key"),
            facts.outOfOrderRecords() == 1 ? "is" : "are",
            label);
  }

  private String why(Cause cause, Clue clue) {
    String late = who(cause, OrderCounts.Writers::late);
    String from = late.isEmpty() ? "" : " The records come from " + late + ".";
    return switch (cause) {
      case CONCURRENT_WRITERS -> {
        String other = who(cause, OrderCounts.Writers::other);
        yield "Several producers write the same keys at once: "
            + (late.isEmpty() ? "one" : late)
            + (clue == Clue.OVERTAKEN
                ? " was overtaken by "
                : " wrote a number that was already used by ")
            + (other.isEmpty() ? "another" : other)
            + ".";
      }
      case RETRIES ->
          (counts.count(Clue.SENT_TWICE) > 0
                  ? "A producer without idempotence retried: records are there twice with the same"
                      + " timestamp, in batches that have no producer id. Only a copy of the last"
                      + " minutes that kept its timestamps could look the same."
                  : "Most likely a producer without idempotence retried: whole batches without a"
                      + " producer id arrived after later ones. Two such producers that write the"
                      + " same keys could look the same.")
              + from;
      case REPLAY ->
          "Records that had been written before were sent again" + period(cause) + "." + from;
      case CANNOT_TELL -> "The cause cannot be told" + doubt(clue) + ".";
    };
  }

  private String doubt(Clue clue) {
    if (counts.count(clue) == 0) {
      return " without a second read";
    }
    return switch (clue) {
      case SENT_SO ->
          ": one idempotent producer wrote both the late records and those before them, so Kafka"
              + " kept the order in which the application sent them";
      case NUMBER_REUSED, SAME_NUMBER_TWICE ->
          ": numbers come again with other values, as when a counter starts again without a"
              + " tombstone";
      case RETRY_OR_REPLAY -> ": records are there twice, as both a retry and a replay leave them";
      case OVERTAKEN, SENT_TWICE, BATCH_OVERTAKEN, SENT_AGAIN ->
          ": the records do not point to one cause";
      case TOO_FAR_BACK ->
          ": the records go further back than kpart remembers of their keys, as those of a replay"
              + " would";
      case NONE -> ": no producer id or header tells the records' senders apart";
    };
  }

  private String fix(Cause cause, Clue clue) {
    String guard = "have consumers skip a record that is not above the last one of its key";
    return switch (cause) {
      case CONCURRENT_WRITERS ->
          "Kafka keeps the order in which records arrive, and no producer setting orders two"
              + " producers. Give each key one producer: route a key's requests to one instance, or"
              + " publish from an outbox table. Until then, "
              + guard
              + ".";
      case RETRIES ->
          """
          On that producer set
            enable.idempotence=true  (Java, librdkafka)
            Producer.Idempotent = true, Net.MaxOpenRequests = 1  (Sarama)
            idempotent: true, maxInFlightRequests: 1  (KafkaJS)\
          """;
      case REPLAY ->
          "Find the job, mirror or connector that went back to an earlier position then, and let it"
              + " replay into another topic or commit its position with its writes. To be safe from"
              + " the next one, "
              + guard
              + ".";
      case CANNOT_TELL ->
          clue == Clue.SENT_SO && counts.count(clue) > 0
              ? "Look for threads that share the producer, and have one of them number and send all"
                  + " of a key's records."
              : (facts.isFromDump()
                      ? "Audit the topic itself, whose batches show producer ids, and have"
                      : "Have")
                  + " each producer name itself in a header such as host.";
    };
  }

  /** Names the commonest senders among the breaks that point to the cause; empty if unknown. */
  private String who(Cause cause, Function<OrderCounts.Writers, String> role) {
    Map<String, Long> times =
        breaks(cause)
            .map(role)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
    List<String> names =
        times.keySet().stream()
            .sorted(Comparator.comparing(times::get, Comparator.reverseOrder()))
            .map(Words::escape)
            .toList();
    return names.isEmpty() ? "" : Words.list(names, MOST_NAMED);
  }

  private String period(Cause cause) {
    LongSummaryStatistics times =
        breaks(cause)
            .mapToLong(OrderCounts.Writers::time)
            .filter(time -> time >= 0)
            .summaryStatistics();
    return times.getCount() == 0
        ? ""
        : ", stamped from about %s to %s"
            .formatted(
                Words.time(Instant.ofEpochMilli(times.getMin())),
                Words.time(Instant.ofEpochMilli(times.getMax())));
  }

  private Stream<OrderCounts.Writers> breaks(Cause cause) {
    return counts.writers.items().stream().filter(one -> one.clue().cause == cause);
  }

  private List<Finding> unchecked(RecordField field) {
    List<Finding> findings = new ArrayList<>();
    if (counts.lacking > 0) {
      findings.add(
          FieldFindings.missing(
              field,
              counts.sequenced + counts.unreadable == 0
                  ? "No record has"
                  : Words.count(counts.lacking, "record", "was", "were")
                      + " not checked, for lack of"));
    }
    if (counts.unreadableValue != null) {
      findings.add(
          OrderCode.ORDER_NOT_CHECKED.warning(
              "In %s, %s is neither a number nor a time%s."
                  .formatted(
                      Words.count(counts.unreadable, "record"),
                      label,
                      field.isSecret() ? "" : ", such as " + counts.unreadableValue.quoted()),
              "Name a field that holds digits, an ISO time, or a big-endian int or long."));
    } else if (showsNothing() && counts.sequenced > 0) {
      findings.add(
          OrderCode.ORDER_NOT_CHECKED.warning(
              "No key has two records with " + label + ", so there is no order to check.", null));
    }
    return findings;
  }

  /** Tells of a field by which order could be checked. */
  public static Finding sequenceFound(String field, Source source, @Nullable RecordField keyFrom) {
    return OrderCode.SEQUENCE_FOUND
        .info(
            Words.escape(field) + " rises within nearly every key of a sample.",
            Prose.of(
                "To check every key's order by it:\n  %s",
                NextStep.run("audit")
                    .with(
                        source.kind() == Source.Kind.TOPIC ? Flag.TOPIC : Flag.INPUT, source.name())
                    .with(Flag.SEQUENCE, field)
                    .withAny(Flag.KEY_FROM, keyFrom == null ? null : keyFrom.label())))
        .about(field);
  }
}
