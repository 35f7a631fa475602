package dev.kpart.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.internal.hash.TableHash;
import dev.kpart.internal.keys.JsonKeys;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Summary;
import dev.kpart.internal.writers.KeyOnPartition;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A pass that looks for a JSON key field, such as a timestamp or host, that varies while the rest
 * names one entity. Counts alone cannot tell such a field from half of a proper compound key, so
 * only fields whose name or value suggests it are tried. It follows a fixed sample of entities.
 */
final class VaryingFields implements Summary<VaryingFields> {
  private static final int ENTITIES = 1_000;

  /** Bounds the memory of the entities that are followed. */
  private static final int LONGEST_KEY = 4_096;

  private static final Pattern INCIDENTAL_NAME =
      Pattern.compile(
          "(.*[._-])?(ts|time|timestamp|datetime|host|hostname|pod|node|instance|server|nonce|seq|sequence|(trace|span|request|correlation)_?id|[a-z]+ed_at)");
  private static final Pattern TIME_VALUE =
      Pattern.compile(
          "1[5-9]\\d{8}(\\d{3}){0,3}(\\.\\d+)?|\"\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d.*");
  private static final Pattern ID_NAME = Pattern.compile("(.*[._-])?(id|key|no|number)");

  /** The extremes of everything seen of one entity: enough to tell what varies, in any order. */
  private static final class Entity implements Serializable {
    final Map<String, TreeSet<String>> values = new TreeMap<>();
    final TreeSet<Integer> partitions = new TreeSet<>();
    final TreeSet<Key> keys = new TreeSet<>();

    void merge(Entity other) {
      other.values.forEach((field, seen) -> seen.forEach(value -> addValue(field, value)));
      other.partitions.forEach(partition -> keepTwo(partitions, partition));
      other.keys.forEach(key -> keepTwo(keys, key));
    }

    void addValue(String field, String value) {
      keepTwo(values.computeIfAbsent(field, unused -> new TreeSet<>()), value);
    }

    static <T> void keepTwo(NavigableSet<T> set, T item) {
      if (set.add(item) && set.size() > 2) {
        set.pollLast();
      }
    }
  }

  private final KeyDecoder decoder;
  private final Set<String> suspects;
  private final TreeMap<Long, Entity> entities = new TreeMap<>();

  private VaryingFields(KeyDecoder decoder, Set<String> suspects) {
    this.decoder = decoder;
    this.suspects = suspects;
  }

  /** Makes a pass only if the sample shows a field worth trying. */
  static Optional<Fact> find(Shards shards, TopicKeys keys, List<KeyOnPartition> sample) {
    KeyDecoder decoder = keys.decoder();
    Map<String, Boolean> incidental = new TreeMap<>();
    for (KeyOnPartition pair : sample.subList(0, Math.min(sample.size(), 200))) {
      fields(decoder, pair.key())
          .forEach(
              (name, value) ->
                  incidental.merge(name, isIncidental(name, value), Boolean::logicalAnd));
    }
    Set<String> suspects =
        Set.copyOf(incidental.keySet().stream().filter(incidental::get).toList());
    return suspects.isEmpty()
        ? Optional.empty()
        : shards.summarize(() -> new VaryingFields(decoder, suspects)).fact(keys.display());
  }

  @Override
  public void add(KeyRows rows) {
    Key key = rows.key();
    Map<String, String> fields = fields(decoder, key);
    Map<String, String> rest = new TreeMap<>(fields);
    rest.keySet().removeAll(suspects);
    if (rest.isEmpty()) {
      return;
    }
    byte[] identity = rest.toString().getBytes(UTF_8);
    Entity entity =
        entities.computeIfAbsent(
            TableHash.of(identity, 0, identity.length), unused -> new Entity());
    suspects.forEach(field -> entity.addValue(field, fields.getOrDefault(field, "")));
    Entity.keepTwo(entity.keys, key);
    for (int row = 0; row < rows.size(); row++) {
      Entity.keepTwo(entity.partitions, rows.partition(row));
    }
    trim();
  }

  @Override
  public void merge(VaryingFields other) {
    other.entities.forEach(
        (hash, entity) -> entities.computeIfAbsent(hash, unused -> new Entity()).merge(entity));
    trim();
  }

  private void trim() {
    while (entities.size() > ENTITIES) {
      entities.pollLastEntry();
    }
  }

  private Optional<Fact> fact(KeyDisplay display) {
    List<Entity> spread =
        entities.values().stream()
            .filter(entity -> entity.partitions.size() > 1 && !varying(entity).isEmpty())
            .toList();
    if (spread.size() < 2 || 10 * spread.size() < entities.size()) {
      return Optional.empty();
    }
    List<String> fields =
        spread.stream().flatMap(entity -> varying(entity).stream()).distinct().sorted().toList();
    TreeSet<Key> example = spread.get(0).keys;
    return Optional.of(
        new VaryingKeyFields(
            fields,
            spread.size(),
            entities.size(),
            display.of(example.first()),
            display.of(example.last())));
  }

  private static List<String> varying(Entity entity) {
    return entity.values.entrySet().stream()
        .filter(field -> field.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isIncidental(String name, String value) {
    String snakeCase = name.replaceAll("([a-z])([A-Z])", "$1_$2").toLowerCase(Locale.ROOT);
    return INCIDENTAL_NAME.matcher(snakeCase).matches()
        || (TIME_VALUE.matcher(value).matches() && !ID_NAME.matcher(snakeCase).matches());
  }

  private static Map<String, String> fields(KeyDecoder decoder, Key key) {
    JsonKeys.Parsed parsed = key.length() > LONGEST_KEY ? null : decoder.decode(key).json();
    return parsed == null ? Map.of() : parsed.fields();
  }
}
