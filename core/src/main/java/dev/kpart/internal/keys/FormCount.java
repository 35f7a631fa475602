package dev.kpart.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts keys by their form, to tell when a topic gets keys of a form that it did not have. */
public final class FormCount {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final int FEWEST_TO_LEARN_FROM = 20;
  private static final int FEWEST_OF_A_CHANGE = 10;
  private static final double USUAL_SHARE = 0.01;
  private static final double CHANGED_SHARE = 0.05;

  private final Map<List<KeyForm>, Long> counts = new HashMap<>();
  private long total;

  /** Returns the forms that a key could have, the likeliest first: an int can read as text. */
  public static List<KeyForm> readings(@Nullable Key key, KeyDecoder decoder) {
    if (key == null) {
      return List.of(KeyForm.NONE);
    }
    DecodedKey decoded = decoder.decode(key);
    KeyForm form = decoded.form();
    KeyForm asBinary = KeyForm.ofBinary(key.length());
    if (form == KeyForm.TEXT && UUID.matcher(key.text()).matches()) {
      return List.of(KeyForm.UUID);
    }
    if (form == KeyForm.WIRE_FORMAT) {
      byte[] bytes = key.bytes();
      SchemaId id = requireNonNull(decoded.schemaId());
      boolean isLikely =
          id.isPlausible()
              && (asBinary != KeyForm.LONG
                  || WireFormat.hasPlainBody(bytes, id.prefixLength(), bytes.length));
      return isLikely
          ? List.of(form, asBinary, KeyForm.BINARY)
          : List.of(asBinary, form, KeyForm.BINARY);
    }
    return form == asBinary
        ? List.of(form, KeyForm.BINARY)
        : asBinary == KeyForm.BINARY ? List.of(form) : List.of(form, asBinary);
  }

  public synchronized void add(List<KeyForm> readings, long keys) {
    counts.merge(readings, keys, Long::sum);
    total += keys;
  }

  /** Returns the forms that are more than strays; none if there are too few keys to tell. */
  public synchronized Set<KeyForm> usual() {
    Set<KeyForm> usual = EnumSet.noneOf(KeyForm.class);
    if (total >= FEWEST_TO_LEARN_FROM) {
      usual.addAll(forms(Set.of(), count -> count >= USUAL_SHARE * total));
    }
    return usual;
  }

  /** Returns the forms that are not among the usual ones, unless they are slight. */
  public synchronized Set<KeyForm> beyond(Set<KeyForm> usual) {
    return canChange(usual) ? forms(usual, count -> isChange(count, total)) : Set.of();
  }

  /** Returns whether so many of a form are more than slight. */
  public static boolean isChange(long some, long all) {
    return some >= Math.max(FEWEST_OF_A_CHANGE, CHANGED_SHARE * all);
  }

  /** Keys can only add order to a topic that had none. */
  public static boolean canChange(Set<KeyForm> usual) {
    return usual.stream().anyMatch(form -> form != KeyForm.NONE);
  }

  private Set<KeyForm> forms(Set<KeyForm> without, LongPredicate isEnough) {
    Map<KeyForm, Long> keys = new EnumMap<>(KeyForm.class);
    counts.forEach(
        (readings, count) -> {
          if (Collections.disjoint(readings, without)) {
            keys.merge(readings.get(0), count, Long::sum);
          }
        });
    keys.values().removeIf(count -> !isEnough.test(count));
    return keys.keySet();
  }
}
