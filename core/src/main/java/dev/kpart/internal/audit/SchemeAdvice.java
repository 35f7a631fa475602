package dev.kpart.internal.audit;

import dev.kpart.Clients;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings that make producers agree, and which way round moves the fewest keys. */
public final class SchemeAdvice {
  private static final int MOST_CLIENTS = 2;

  private SchemeAdvice() {}

  /** Returns the fix for a topic that several schemes are writing, or null if none is sure. */
  static @Nullable String fix(List<MixedSchemes.Switch> switches) {
    if (switches.isEmpty()) {
      return null;
    }
    MixedSchemes.Switch best = switches.get(0);
    List<MixedSchemes.Switch> others = switches.subList(1, switches.size());
    MixedSchemes.Switch cheapest =
        Collections.min(others, Comparator.comparingLong(MixedSchemes.Switch::movedKeys));
    boolean isCheaper = cheapest.movedKeys() < best.movedKeys();
    String moved =
        cheapest.movedKeys() == 0
            ? (isCheaper ? "no such key" : "no such key either")
            : (isCheaper ? "only " : "") + Words.count(cheapest.movedKeys(), "such key");
    return others.stream()
            .map(other -> agreeWith(best.scheme(), other.scheme()) + "\n")
            .collect(Collectors.joining())
        + (best.movedKeys() == 0
            ? "No key that is fine today moves. To keep the split ones in order, "
            : "That also moves "
                + Words.count(best.movedKeys(), "key", "that is", "that are")
                + " fine today: ")
        + "stop the producer, let consumers catch up, then restart it.\n"
        + "Switching every producer to %s instead would move %s."
            .formatted(cheapest.scheme(), moved)
        + (isCheaper && best.scheme().equals(Schemes.MURMUR2)
            ? " " + plugIn(cheapest.scheme())
            : "");
  }

  /** Returns what makes a writer of one scheme place keys as the wanted one does. */
  public static String agreeWith(Scheme wanted, Scheme scheme) {
    if (wanted.equals(Schemes.MURMUR2)) {
      return agreeWithJava(scheme);
    }
    return "Make the %s producer hash with %s ('kpart clients %2$s' has the settings)."
            .formatted(scheme, wanted)
        + (scheme.equals(Schemes.MURMUR2) ? " " + plugIn(wanted) : "");
  }

  public static String plugIn(Scheme scheme) {
    return "On Java producers, add kpart's plug-in jar and set\n"
        + "  partitioner.class=dev.kpart.producer.SchemePartitioner\n"
        + "  kpart.scheme="
        + scheme;
  }

  /** Returns the line for each of the commonest clients that use the scheme. */
  public static String agreeWithJava(Scheme scheme) {
    Map<String, String> libraryByFix = new LinkedHashMap<>();
    Clients.all().stream()
        .filter(client -> scheme.equals(client.scheme()) && client.fix() != null)
        .filter(client -> !client.evidence().equals("source") || libraryByFix.isEmpty())
        .forEachOrdered(client -> libraryByFix.putIfAbsent(client.fix(), client.library()));
    if (libraryByFix.isEmpty()) {
      return "On the "
          + scheme
          + " producer use Kafka's own murmur2; 'kpart vectors' tests a port.";
    }
    // A wrapper of the first library takes the same setting in its own syntax.
    String first = libraryByFix.values().iterator().next();
    libraryByFix.values().removeIf(library -> library.endsWith("(" + first + ")"));
    return "On the "
        + scheme
        + " producer set ('kpart clients "
        + scheme
        + "' has other clients)\n"
        + libraryByFix.entrySet().stream()
            .limit(MOST_CLIENTS)
            .map(line -> "  " + line.getKey() + "  (" + line.getValue() + ")")
            .collect(Collectors.joining("\n"));
  }
}
