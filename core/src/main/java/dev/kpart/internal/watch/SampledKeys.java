package dev.kpart.internal.watch;

import dev.kpart.Key;
import dev.kpart.internal.audit.TopicKeys;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys with the lowest hashes of their logical form. A key that is in the sample stays in it
 * under any spelling, so a move is seen however many keys the topic has.
 */
final class SampledKeys {
  private static final int MOST_KEYS = 256;
  private static final int MOST_PLACES = 4;

  /** A key's record that lies on another partition than the one before it. */
  record Move(KeptRecord from, KeptRecord to) {
    /** Partitions are read one after another, so the record read second may be the older. */
    static Move between(KeptRecord first, KeptRecord second) {
      return second.time() < first.time() ? new Move(second, first) : new Move(first, second);
    }
  }

  /** The first and the latest record of one spelling on one partition. */
  private record Place(KeptRecord first, KeptRecord last) {}

  /** Each list ends with the place that was written last. */
  private final NavigableMap<Long, List<Place>> places = new TreeMap<>();

  private final byte[] scratch = new byte[256];
  private KeyDisplay display;

  SampledKeys(KeyDecoder decoder) {
    display = new KeyDisplay(decoder, false);
  }

  KeyDecoder decoder() {
    return display.decoder();
  }

  Key shown(Key key) {
    return display.of(key);
  }

  /** Takes what an audit has learned of the keys' schemas, under which other keys may be one. */
  void use(TopicKeys keys) {
    List<KeptRecord> kept =
        firstAndLast().sorted(Comparator.comparingLong(KeptRecord::seenAt)).toList();
    display = keys.display();
    places.clear();
    kept.forEach(record -> add(hash(record.key()), record));
  }

  long hash(Key key) {
    return decoder().hash(key.bytes(), 0, key.length(), scratch);
  }

  @Nullable Move add(RecordView record, long now) {
    long hash = decoder().hash(record.keyArray, record.keyOffset, record.keyLength, scratch);
    return places.size() == MOST_KEYS && hash > places.lastKey()
        ? null
        : add(hash, KeptRecord.of(record, now));
  }

  /** Returns the latest record of each key on each of its partitions. */
  List<KeptRecord> latest() {
    return places.values().stream().flatMap(List::stream).map(Place::last).toList();
  }

  /** Returns the first record of each key. */
  List<KeptRecord> earliest() {
    return places.values().stream()
        .map(
            ofKey ->
                ofKey.stream()
                    .map(Place::first)
                    .min(Comparator.comparingLong(KeptRecord::time))
                    .orElseThrow())
        .toList();
  }

  Stream<KeptRecord> firstAndLast() {
    return places.values().stream()
        .flatMap(List::stream)
        .flatMap(place -> Stream.of(place.first(), place.last()).distinct());
  }

  /** Returns about how many distinct keys have been added. */
  long distinctKeys() {
    return places.size() < MOST_KEYS
        ? places.size()
        : Math.round(MOST_KEYS / (0.5 + places.lastKey() / 0x1p64));
  }

  private @Nullable Move add(long hash, KeptRecord record) {
    List<Place> ofKey = places.computeIfAbsent(hash, unused -> new ArrayList<>(1));
    KeptRecord previous = ofKey.isEmpty() ? record : ofKey.get(ofKey.size() - 1).last();
    KeptRecord first = record;
    for (int i = 0; i < ofKey.size(); i++) {
      if (ofKey.get(i).last().pair().equals(record.pair())) {
        first = ofKey.remove(i).first();
        break;
      }
    }
    ofKey.add(new Place(first, record));
    if (ofKey.size() > MOST_PLACES) {
      ofKey.remove(0);
    }
    if (places.size() > MOST_KEYS) {
      places.pollLastEntry();
    }
    return previous.pair().partition() == record.pair().partition()
        ? null
        : Move.between(previous, record);
  }
}
