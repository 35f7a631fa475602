package dev.kpart;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.hash.Recipe;
import java.util.List;
import java.util.stream.Collectors;

/** Every scheme that kpart knows. */
public final class Schemes {
  private static final List<Scheme> ALL = Recipe.LISTED.stream().map(Scheme::new).toList();

  /** The Java producer's default. */
  public static final Scheme MURMUR2 = named("murmur2");

  /** The default of librdkafka and every client built on it. */
  public static final Scheme CRC32 = named("crc32");

  /** Sarama's default. */
  public static final Scheme FNV1A_ABS = named("fnv1a-abs");

  /** Wrong ports that an audit can name, but that no known client is, and so are not listed. */
  private static final class Ports {
    static final List<Scheme> ALL = Recipe.Ports.ALL.stream().map(Scheme::new).toList();
  }

  private Schemes() {}

  /** Returns every scheme, the three commonest first. */
  public static List<Scheme> all() {
    return ALL;
  }

  /**
   * Finds a scheme by its own name or a client's, such as {@code sarama}, in any letter case.
   *
   * @throws IllegalArgumentException listing the valid names, if there is no such scheme
   */
  public static Scheme named(String name) {
    Recipe recipe = Recipe.find(name).orElse(null);
    if (recipe != null) {
      int listed = Recipe.LISTED.indexOf(recipe);
      return listed >= 0 ? ALL.get(listed) : Ports.ALL.get(Recipe.Ports.ALL.indexOf(recipe));
    }
    for (Client client : Clients.all()) {
      if (client.name().equalsIgnoreCase(name)) {
        throw new BadInputException(
            "'%s' (%s) does not place records by their key's bytes; 'kpart clients %s' says how it does, and which settings it has."
                .formatted(client.name(), client.setting(), Words.shellWord(client.library())));
      }
    }
    List<String> alike =
        Clients.matching(name).stream().filter(c -> c.scheme() != null).map(Client::name).toList();
    throw new BadInputException(
        "Unknown scheme "
            + Key.of(name).quoted()
            + "; use one of "
            + ALL.stream().map(Scheme::name).collect(Collectors.joining(", "))
            + ", or a client such as "
            + Words.list(alike.isEmpty() ? List.of("java", "librdkafka", "sarama") : alike, 6)
            + " ('kpart clients' lists them).");
  }
}
