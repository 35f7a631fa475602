package dev.kpart.cluster.internal.migrate.rekey;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.audit.Spellings;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Chooses, from the keys that a topic has in two spellings, which styles are replaced by which. */
public final class SpellingChoice implements KeyVisitor {
  private static final int MOST_PAIRS = 200;
  private static final int MOST_STYLES = 100;
  private static final int MOST_STYLES_SAVED = 10_000;

  /** A key in one spelling, and where its first record is. */
  private record Seen(Key key, int partition, long offset) {}

  private record Pair(Seen from, Seen to) {}

  /** Reads the headers of one record. */
  public interface HeaderSource {
    List<RecordView.Header> at(int partition, long offset);
  }

  private final Spellings spellings;
  private final KeyDecoder decoder;
  private final long[] copiedTo;
  private final Set<Integer> styles = new TreeSet<>();

  /** The styles that earlier runs replace, and those that the target has. */
  private final Set<SpellingStyle> replaced = new HashSet<>();

  private final Set<SpellingStyle> written = new HashSet<>();
  private final Map<SpellingStyle, Long> firstTimes = new LinkedHashMap<>();
  private final Map<SpellingStyle, Map<SpellingStyle, List<Pair>>> pairs = new LinkedHashMap<>();

  /** Takes what earlier runs chose, and the offsets below which they copied. */
  public SpellingChoice(TopicKeys keys, List<Rekeying.Respelling> earlier, long[] copiedTo) {
    spellings = new Spellings(keys, false);
    decoder = keys.decoder();
    this.copiedTo = copiedTo;
    earlier.forEach(
        respelling -> {
          replaced.add(style(respelling.from()));
          written.add(style(respelling.to()));
        });
  }

  @Override
  public void add(KeyRows key) {
    SpellingStyle style = SpellingStyle.of(decoder.decode(key.key()));
    if (styles.size() < MOST_STYLES_SAVED) {
      styles.add(style.id());
    }
    if (!replaced.contains(style)
        && written.size() < MOST_STYLES_SAVED
        && IntStream.range(0, key.size())
            .anyMatch(row -> key.firstOffset(row) < copiedTo[key.partition(row)])) {
      written.add(style);
    }
  }

  public Set<Integer> styles() {
    return styles;
  }

  /** Returns a key whose spellings are too late to merge, since the target has more than one. */
  public Optional<Key> copiedApart() {
    return pairs.keySet().stream()
        .filter(
            style -> {
              long inTarget = tiedTo(style).stream().filter(written::contains).count();
              return inTarget > 1
                  || (inTarget == 0
                      && replaced.contains(style)
                      && !replaced.containsAll(tiedTo(style)));
            })
        .findFirst()
        .map(style -> pairsOf(style).values().iterator().next().get(0).from().key());
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (List<Spellings.Spelling> one : spellings.logicalKeys(keys)) {
      for (Spellings.Spelling a : one.subList(0, Math.min(one.size(), MOST_STYLES))) {
        for (Spellings.Spelling b : one.subList(0, Math.min(one.size(), MOST_STYLES))) {
          KeyDifference difference =
              a.equals(b) ? null : spellings.difference(a.decoded(), b.decoded());
          if (difference != null && difference.isCertain()) {
            addPair(a.rows(), b.rows());
          }
        }
      }
    }
  }

  /**
   * Returns a respelling for each style that is not the newest, or the oldest, of those it is tied
   * to. A style that the target has stays, and one that is already replaced gets none.
   */
  public List<Rekeying.Respelling> respellings(boolean toOldest, HeaderSource headers) {
    Comparator<SpellingStyle> byAge =
        Comparator.comparingLong(style -> requireNonNull(firstTimes.get(style)));
    List<Rekeying.Respelling> respellings = new ArrayList<>();
    for (SpellingStyle from : pairs.keySet()) {
      // In the order of the map, so that a tie ends alike for all of them.
      Set<SpellingStyle> tied = tiedTo(from);
      SpellingStyle to =
          pairs.keySet().stream()
              .filter(tied::contains)
              .max(
                  Comparator.<SpellingStyle, Boolean>comparing(written::contains)
                      .thenComparing(toOldest ? byAge.reversed() : byAge))
              .orElseThrow();
      if (!to.equals(from)
          && !replaced.contains(from)
          && !replaced.contains(to)
          && !written.contains(from)) {
        respellings.add(respelling(from, to, headers));
      }
    }
    return respellings;
  }

  private void addPair(KeyRows a, KeyRows b) {
    SpellingStyle from = SpellingStyle.of(decoder.decode(a.key()));
    SpellingStyle to = SpellingStyle.of(decoder.decode(b.key()));
    if (from.equals(to)) {
      return;
    }
    IntStream.range(0, a.size())
        .forEach(row -> firstTimes.merge(from, a.firstTime(row), Math::min));
    if (firstTimes.size() > MOST_STYLES) {
      throw new BadInputException(
          Prose.of(
              "The keys are spelled in over %s ways, which is more than %s canonical merges; %s"
                  + " key:/FIELD.",
              MOST_STYLES, Flag.REKEY, Flag.REKEY.after("use")));
    }
    List<Pair> seen =
        pairs
            .computeIfAbsent(from, unused -> new LinkedHashMap<>())
            .computeIfAbsent(to, unused -> new ArrayList<>());
    if (seen.size() < MOST_PAIRS) {
      seen.add(new Pair(seen(a), seen(b)));
    }
  }

  /**
   * The example must turn each key that was seen in both styles into the very bytes that were seen.
   */
  private Rekeying.Respelling respelling(
      SpellingStyle from, SpellingStyle to, HeaderSource headers) {
    List<Pair> evidence = pairsOf(from).getOrDefault(to, List.of());
    Key old = pairsOf(from).values().iterator().next().get(0).from().key();
    boolean sameBody =
        !evidence.isEmpty()
            && evidence.stream()
                .allMatch(
                    pair ->
                        decoder
                            .decode(pair.from().key())
                            .body()
                            .equals(decoder.decode(pair.to().key()).body()));
    List<Seen> examples =
        pairsOf(to).values().stream().flatMap(List::stream).map(Pair::from).toList();
    for (Seen example : examples) {
      Respeller trial =
          new Respeller(
              decoder,
              List.of(new Rekeying.Respelling(old.hex(), example.key().hex(), sameBody, Map.of())));
      if (trial.respell(old) != null
          && evidence.stream()
              .allMatch(
                  pair ->
                      new Respeller.Respelled(pair.to().key(), Map.of())
                          .equals(trial.respell(pair.from().key())))) {
        Map<String, String> idHeaders = new TreeMap<>();
        headers.at(example.partition(), example.offset()).stream()
            .filter(
                header -> Respeller.ID_HEADERS.contains(header.name()) && header.value() != null)
            .forEach(
                header ->
                    idHeaders.put(header.name().text(), requireNonNull(header.value()).hex()));
        return new Rekeying.Respelling(old.hex(), example.key().hex(), sameBody, idHeaders);
      }
    }
    throw new BadInputException(
        Prose.of(
            "kpart cannot write keys such as %s just as the producer of %s does. Name the registry"
                + " with %s if they have a schema, or else try %s or %s key:/FIELD.",
            old.quoted(),
            examples.get(0).key().quoted(),
            Flag.SCHEMA_REGISTRY,
            Flag.SPELLING,
            Flag.REKEY));
  }

  private SpellingStyle style(String hex) {
    return SpellingStyle.of(decoder.decode(Key.of(HexFormat.of().parseHex(hex))));
  }

  private Set<SpellingStyle> tiedTo(SpellingStyle style) {
    Set<SpellingStyle> tied = new HashSet<>(Set.of(style));
    for (int before = 0; before < tied.size(); ) {
      before = tied.size();
      List.copyOf(tied).forEach(known -> tied.addAll(pairsOf(known).keySet()));
    }
    return tied;
  }

  private Map<SpellingStyle, List<Pair>> pairsOf(SpellingStyle style) {
    return requireNonNull(pairs.get(style));
  }

  private static Seen seen(KeyRows key) {
    return new Seen(key.key(), key.partition(0), key.firstOffset(0));
  }
}
