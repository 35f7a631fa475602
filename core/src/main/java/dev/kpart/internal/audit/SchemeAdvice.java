package dev.kpart.internal.audit;

import dev.kpart.Clients;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.Rule.Hashed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that make producers agree, and which way round moves the fewest keys. */
final class SchemeAdvice {
  private static final int MOST_CLIENTS = 2;

  private SchemeAdvice() {}

  /**
   * Returns what all active writers could switch to: Java's scheme first, then each of their own.
   */
  static List<Hashed> targets(List<Hashed> active) {
    if (active.stream().map(Hashed::scheme).distinct().count() < 2) {
      return List.of();
    }
    int count = active.stream().mapToInt(Hashed::partitions).max().orElseThrow();
    return Stream.concat(Stream.of(Schemes.MURMUR2), active.stream().map(Hashed::scheme))
        .distinct()
        .map(scheme -> new Hashed(scheme, count, active.get(0).view()))
        .toList();
  }

  /** Returns the fix for a topic that several schemes are writing, or null if none is sure. */
  static @Nullable String fix(Damage damage) {
    List<Hashed> targets = damage.setting.targets();
    if (targets.isEmpty()) {
      return null;
    }
    List<Scheme> others = targets.stream().skip(1).map(Hashed::scheme).toList();
    StringBuilder fix = new StringBuilder();
    others.forEach(scheme -> fix.append(agreeWithJava(scheme)).append('\n'));
    long movedToJava = damage.movedByFix[0];
    fix.append(
            movedToJava == 0
                ? "No key that is fine today moves. To keep the split ones in order, "
                : "That also moves "
                    + Words.count(movedToJava, "key", "that is", "that are")
                    + " fine today: ")
        .append("stop the writer, let consumers catch up, then restart it.\n");
    int cheapest =
        IntStream.range(1, targets.size())
            .reduce((a, b) -> damage.movedByFix[b] < damage.movedByFix[a] ? b : a)
            .orElseThrow();
    Scheme other = targets.get(cheapest).scheme();
    long moved = damage.movedByFix[cheapest];
    if (moved >= movedToJava) {
      return fix
          + "The other way round, everyone to "
          + other
          + ", would move "
          + Words.number(moved)
          + ".";
    }
    return fix
        + "The other way round, everyone to "
        + other
        + ", moves only "
        + Words.number(moved)
        + ". On Java producers, add kpart's plug-in jar and set\n"
        + "  partitioner.class=dev.kpart.producer.SchemePartitioner\n  kpart.scheme="
        + other;
  }

  /** Returns the line for each of the commonest clients that use the scheme. */
  static String agreeWithJava(Scheme scheme) {
    Map<String, String> libraryByFix = new LinkedHashMap<>();
    Clients.all().stream()
        .filter(client -> scheme.equals(client.scheme()) && client.fix() != null)
        .filter(client -> !client.evidence().equals("source") || libraryByFix.isEmpty())
        .forEachOrdered(client -> libraryByFix.putIfAbsent(client.fix(), client.library()));
    if (libraryByFix.isEmpty()) {
      return "On the " + scheme + " writer use Kafka's own murmur2; 'kpart vectors' tests a port.";
    }
    // A wrapper of the first library takes the same setting in its own syntax.
    String first = libraryByFix.values().iterator().next();
    libraryByFix.values().removeIf(library -> library.endsWith("(" + first + ")"));
    return "On the "
        + scheme
        + " writer set ('kpart clients "
        + scheme
        + "' has other clients)\n"
        + libraryByFix.entrySet().stream()
            .limit(MOST_CLIENTS)
            .map(line -> "  " + line.getKey() + "  (" + line.getValue() + ")")
            .collect(Collectors.joining("\n"));
  }
}
