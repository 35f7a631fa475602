package dev.kpart.cli.internal;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks and compares lists of bootstrap servers. */
final class BootstrapServers {
  static final String VARIABLE = "KPART_BOOTSTRAP_SERVER";

  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\w+://)?((?:[\\w.-]+|\\[[\\w:.%]+]):(\\d{1,5}))");

  private BootstrapServers() {}

  static String checked(String servers) {
    if (addresses(servers).isEmpty()) {
      // Not repeated in the message: a URL may hold a password.
      throw new BadInputException(
          "The bootstrap server must be HOST:PORT, such as localhost:9092, or several of those with"
              + " commas between.");
    }
    return servers.strip();
  }

  /**
   * One server in common shows one cluster. Two names of one host cannot be told from two hosts.
   */
  static boolean differ(String some, String others) {
    return Collections.disjoint(addresses(some), addresses(others));
  }

  static String shown(String servers) {
    return addresses(servers).isEmpty() ? "other servers" : Words.list(addresses(servers));
  }

  /** Returns each as host:port in lower case; none if any is malformed. */
  private static List<String> addresses(String servers) {
    List<String> addresses = new ArrayList<>();
    for (String server : servers.split(",", -1)) {
      Matcher address = ADDRESS.matcher(server.strip());
      if (!address.matches() || Integer.parseInt(address.group(2)) > 65_535) {
        return List.of();
      }
      addresses.add(address.group(1).toLowerCase(Locale.ROOT));
    }
    return addresses;
  }
}
