package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses the cluster where the flag, the variable and the client properties can each name one. */
final class BootstrapServers {
  static final String VARIABLE = "KPART_BOOTSTRAP_SERVER";

  private static final Pattern ADDRESS =
      Pattern.compile("(?:\\w+://)?((?:[\\w.-]+|\\[[\\w:.%]+]):(\\d{1,5}))");

  private BootstrapServers() {}

  /**
   * Takes the first that is given. A variable is easily forgotten, so it does not win in silence.
   */
  static String choose(
      @Nullable String flag,
      @Nullable String variable,
      @Nullable String property,
      Consumer<Finding> warnings) {
    boolean byVariable = flag == null && isGiven(variable);
    String servers = flag != null ? flag : byVariable ? variable : property;
    if (servers == null || servers.isBlank()) {
      throw new BadInputException(
          "Name the cluster with -b HOST:PORT or --profile NAME, or set " + VARIABLE + ".");
    }
    List<String> chosen = addresses(servers);
    if (chosen.isEmpty()) {
      // Not repeated in the message: a URL may hold a password.
      throw new BadInputException(
          "The bootstrap server must be HOST:PORT, such as localhost:9092, or several of those with"
              + " commas between.");
    }
    if (byVariable && property != null && !property.isBlank()) {
      List<String> others = addresses(property);
      if (Collections.disjoint(chosen, others)) {
        warnings.accept(
            ReadCode.OTHER_BOOTSTRAP_SERVERS.warning(
                "%s names %s, which is used, but bootstrap.servers among the client properties names %s."
                    .formatted(
                        VARIABLE,
                        Words.list(chosen),
                        others.isEmpty() ? "other servers" : Words.list(others)),
                "Name the cluster that you mean with -b, or unset " + VARIABLE + "."));
      }
    }
    return servers.strip();
  }

  /** Warns where the profile that the environment selects was made for another cluster. */
  static Optional<Finding> forgottenProfile(String ofProfile, String chosen) {
    return Collections.disjoint(addresses(ofProfile), addresses(chosen))
        ? Optional.of(
            ReadCode.OTHER_BOOTSTRAP_SERVERS.warning(
                "%s selects a profile for other servers. Its settings, with any login, are used for %s."
                    .formatted(Profiles.VARIABLE, Words.list(addresses(chosen))),
                "Name the profile that you mean with --profile, or unset "
                    + Profiles.VARIABLE
                    + "."))
        : Optional.empty();
  }

  private static boolean isGiven(@Nullable String servers) {
    return servers != null && !servers.isBlank();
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
