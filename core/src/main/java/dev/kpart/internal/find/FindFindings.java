package dev.kpart.internal.find;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.audit.OrderCheck;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.KeyTraits;
import dev.kpart.internal.audit.SchemaWording;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FindReport.Spelling;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SameKey;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.order.OrderWording;
import dev.kpart.internal.records.FieldFilter;
import dev.kpart.internal.records.FieldFindings;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What to say of the places and spellings in which a key was found, or of finding none. */
public final class FindFindings {
  private FindFindings() {}

  public static FindReport report(
      History history, Criteria criteria, FoundOrder order, Source source) {
    SearchPlan plan = history.plan();
    List<Spelling> spellings = history.spellings();
    NewestRecords records = history.records();
    List<Finding> findings = new ArrayList<>(ofSpellings(plan, source.name(), spellings));
    TopicKeys keys = plan.matcher().keys();
    OrderCheck checked =
        check(
            order.facts(
                source, spellings.size() == 1 && plan.reason() != SearchPlan.Reason.WRITERS_KNOWN),
            keys,
            findings);
    findings.addAll(remarks(records, criteria, keys, source));
    return new FindReport(
        source.name(),
        keys.display().of(plan.query().key()),
        labels(criteria),
        scheme(criteria),
        requireNonNullElse(source.partitions(), 0),
        records.count(),
        shown(records, criteria, keys),
        spellings,
        plan.partitions(),
        basis(plan),
        plan.query().exhaustive()
            && !source.hidesRecords()
            && keys.registryFacts().isEmpty()
            && decodesFields(criteria),
        source.partial(),
        checked,
        List.copyOf(findings));
  }

  /** Reports a search by fields alone. */
  public static FindReport report(
      NewestRecords records, Criteria criteria, FoundOrder order, TopicKeys keys, Source source) {
    int partitions = requireNonNullElse(source.partitions(), 0);
    List<Finding> findings = new ArrayList<>();
    RecordField field = criteria.where().get(0).field();
    if (records.partitions().size() > 1) {
      findings.add(
          FindCode.ACROSS_PARTITIONS.info(
              "These records are on %s (%s), and Kafka keeps no order between partitions."
                  .formatted(
                      Words.count(records.partitions().size(), "partition"),
                      Words.partitions(records.partitions(), 12)),
              field.isSecret()
                  ? null
                  : Prose.of(
                      "See the load if that field were the key:\n  %s",
                      NextStep.run("skew")
                          .with(Flag.TOPIC, source.name())
                          .with(Flag.KEY_FROM, field.label()))));
    }
    OrderCheck checked = check(order.facts(source, false), keys, findings);
    findings.addAll(remarks(records, criteria, keys, source));
    return new FindReport(
        source.name(),
        null,
        labels(criteria),
        scheme(criteria),
        partitions,
        records.count(),
        shown(records, criteria, keys),
        List.of(),
        IntStream.range(0, partitions).boxed().toList(),
        "Without a key, a record can be anywhere.",
        !source.hidesRecords() && decodesFields(criteria),
        source.partial(),
        checked,
        List.copyOf(findings));
  }

  private static List<FindReport.Found> shown(
      NewestRecords records, Criteria criteria, TopicKeys keys) {
    return records.list().stream()
        .map(record -> record.judged(criteria.expected(), keys.display()))
        .toList();
  }

  private static boolean decodesFields(Criteria criteria) {
    return criteria.where().stream().allMatch(filter -> filter.field().whyUndecoded() == null);
  }

  private static List<Finding> remarks(
      NewestRecords records, Criteria criteria, TopicKeys keys, Source source) {
    List<Finding> findings = new ArrayList<>(SchemaWording.ofRegistry(keys));

    int listed = records.list().size();
    if (records.count() > listed) {
      findings.add(
          FindCode.TRUNCATED.warning(
              "Only the newest %s of %s are listed."
                  .formatted(Words.number(listed), Words.count(records.count(), "record")),
              Prose.of(
                  "%s, or choose a time with %s.",
                  listed == records.limit()
                      ? Prose.from(Flag.LIMIT.after("Raise"))
                      : "Allow more memory, as with KPART_OPTS=-Xmx8g",
                  Flag.SINCE.and(Flag.UNTIL))));
    }
    for (FieldFilter filter : criteria.where()) {
      findings.addAll(FieldFindings.undecoded(filter.field()));
      if (filter.missesField()) {
        findings.add(FieldFindings.missing(filter.field(), "No record that was looked at has"));
      }
    }
    findings.addAll(source.notes());
    return findings;
  }

  private static List<String> labels(Criteria criteria) {
    return criteria.where().stream().map(FieldFilter::label).toList();
  }

  private static @Nullable Scheme scheme(Criteria criteria) {
    return criteria.expected() == null ? null : criteria.expected().scheme();
  }

  /** Returns why the plan reads the partitions that it does. */
  public static String basis(SearchPlan plan) {
    List<SchemaId> ids = plan.traits().keys().prefixIds();
    return switch (plan.reason()) {
      case WRITERS_KNOWN ->
          "A sample from both ends of each partition shows %s partitions%s."
              .formatted(
                  Words.list(
                      plan.writers().stream()
                          .map(w -> w.scheme() + " at " + w.partitions())
                          .toList()),
                  ids.isEmpty() ? "" : ", and " + SchemaWording.ids(ids));
      case ONLY_PARTITION -> "The topic has no other.";
      case EVERY_PARTITION -> "None is skipped, so a misplaced record is found too.";
      case EXHAUSTIVE -> "Other spellings of the key count as matches.";
      case NO_WRITER -> "A sample of the topic did not show which hash places its keys.";
      case UNEXPLAINED_KEYS ->
          "A sample of the topic has keys that no known hash put where they are.";
      case OTHER_LAYOUTS ->
          "Keys here are not all laid out like the one given, so its bytes may differ.";
      case OPEN_SPELLINGS ->
          "Another schema or order of fields gives other bytes, which can be anywhere.";
      case EMPTY_KEY_SCATTERED -> "A producer of this topic puts the empty key anywhere.";
    };
  }

  private static List<Finding> ofSpellings(SearchPlan plan, String topic, List<Spelling> found) {
    if (found.isEmpty()) {
      String misfit = plan.matcher().misfit();
      if (misfit != null) {
        return List.of(
            FindCode.KEY_TYPE
                .warning(misfit + " One of the topic's keys is\n  " + plan.traits().example(), null)
                .about("schema"));
      }
      return plan.seeksOtherForm() ? List.of(wrongKeyType(plan.traits())) : List.of();
    }
    List<Finding> findings = new ArrayList<>();
    List<Spelling> same = found.stream().filter(s -> s.match() != Match.CASE_OR_SPACES).toList();
    KeyDecoder decoder = plan.matcher().keys().decoder();
    List<DecodedKey> read = same.stream().map(spelling -> decoder.decode(spelling.key())).toList();
    boolean severalTypes =
        read.stream().anyMatch(a -> read.stream().anyMatch(b -> SameKey.areTwoTypes(a, b)));
    Map<String, List<Spelling>> byType =
        same.stream()
            .collect(
                Collectors.groupingBy(
                    s -> severalTypes ? String.valueOf(decoder.decode(s.key()).type()) : "",
                    TreeMap::new,
                    Collectors.toList()));
    if (severalTypes) {
      findings.add(
          FindCode.KEY_TYPE
              .info(
                  "These are different keys with equal fields, of the types "
                      + Words.list(byType.keySet().stream().map(Key::of).toList(), 4)
                      + ".",
                  null)
              .about("types"));
    }
    long encodings = most(byType.values(), Spelling::key);
    boolean apart = most(byType.values(), Spelling::partition) > 1;
    Prose why = Prose.of("See why with:\n  %s", NextStep.run("audit").with(Flag.TOPIC, topic));
    if (encodings > 1) {
      boolean schemas =
          read.stream().anyMatch(key -> key.schemaId() != null && key.schema() == null);
      findings.add(
          AuditCode.LOOKALIKE_KEYS
              .warning(
                  "One key, "
                      + encodings
                      + " encodings"
                      + (schemas
                          ? " (unless its schema ids stand for different kinds of entity)"
                          : "")
                      + (apart
                          ? ": Kafka keeps no order between their partitions."
                          : ": Kafka takes them for different keys."),
                  why)
              .about("encoding"));
    } else if (apart) {
      findings.add(
          AuditCode.SPLIT_KEYS.warning(
              "This key is in more than one partition, so consumers may see another order than"
                  + " the timestamps here give.",
              why));
    }
    if (same.size() < found.size()) {
      findings.add(
          AuditCode.LOOKALIKE_KEYS
              .warning(
                  "Keys that differ in letter case or surrounding spaces are included; they may be"
                      + " other entities.",
                  null)
              .about("case-or-spaces"));
    }
    return findings;
  }

  private static long most(Collection<List<Spelling>> keys, Function<Spelling, Object> distinct) {
    return keys.stream()
        .mapToLong(key -> key.stream().map(distinct).distinct().count())
        .max()
        .orElse(0);
  }

  /** Adds what there is to say of the records' order. */
  private static OrderCheck check(OrderFacts order, TopicKeys keys, List<Finding> findings) {
    OrderWording wording = new OrderWording(order);
    OrderCheck check = wording.check(keys.display()::of);
    OrderCheck.Excerpt example = check.example();
    if (order.field() != null) {
      findings.addAll(wording.findings(keys.display()::of));
    } else if (example != null) {
      findings.add(reordered(check.outOfOrderRecords(), example.partition(), example.records()));
    }
    return check;
  }

  private static Finding reordered(long records, int partition, List<OrderCheck.Step> example) {
    return FindCode.REORDERED_IN_PARTITION.warning(
        Words.count(records, "record", "is", "are")
            + " stamped earlier than one that came before in the same partition. The list here is"
            + " in time order, but consumers of p"
            + partition
            + " get this order:"
            + example.stream()
                .map(
                    stamp ->
                        "\n  offset "
                            + stamp.offset()
                            + "  "
                            + Words.exactTime(requireNonNull(stamp.time())))
                .collect(Collectors.joining()),
        "The likely causes are retries without idempotence (set enable.idempotence=true), and"
            + " several producers of one key (let one send it). If the timestamps are event times"
            + " or come from different clocks, the order may be right.");
  }

  /** Text never matches a binary key, and the search alone would not say so. */
  private static Finding wrongKeyType(KeyTraits traits) {
    KeyForm form = requireNonNull(traits.form());
    Object retry =
        switch (form) {
          case LONG, INT -> Flag.KEY_TYPE.to(Words.of(form));
          case WIRE_FORMAT ->
              Prose.of(
                  "the key as JSON and %s, or %s",
                  Flag.SCHEMA_REGISTRY.to("URL"),
                  Flag.KEY_TYPE.to("avro").and(Flag.KEY_SCHEMA.to("FILE")));
          case BINARY -> Flag.KEY_TYPE.to("hex");
          case JSON, CONNECT_JSON -> "the whole JSON key, in any spacing or field order";
          case TEXT, UUID, NONE, JSON_STRING, CONNECT_STRUCT -> Flag.KEY_TYPE.to("string");
        };
    return FindCode.KEY_TYPE
        .warning(
            "Most keys here look like %s keys, and the one given does not. One of the keys is\n  %s"
                .formatted(form.title(), traits.example()),
            Prose.of("Try again with %s.", retry))
        .about(Words.of(form));
  }
}
