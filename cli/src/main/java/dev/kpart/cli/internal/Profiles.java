package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.ProfileList;
import dev.kpart.internal.Words;
import dev.kpart.internal.librdkafka.Librdkafka;
import dev.kpart.internal.properties.ClientProperties;
import dev.kpart.internal.report.ConnectionNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The directory in which each NAME.properties holds one cluster's client properties. */
record Profiles(Path directory) {
  static final String VARIABLE = "KPART_PROFILE";
  private static final String SUFFIX = ".properties";
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");

  static Profiles ofUser() {
    String home = variable("HOME").orElse(System.getProperty("user.home"));
    return new Profiles(
        variable("XDG_CONFIG_HOME")
            .map(Path::of)
            .orElse(Path.of(home, ".config"))
            .resolve("kpart"));
  }

  /** The profile that the environment names. */
  static Optional<String> selected() {
    return variable(VARIABLE);
  }

  /** Reads a profile; {@code namedBy} is the flag or variable that asked for it. */
  Map<String, String> read(String name, String namedBy) {
    if (!NAME.matcher(name).matches()) {
      throw new BadInputException(
          namedBy
              + " takes a name of letters, digits, '.', '_' and '-'; a file's path goes to"
              + " --command-config.");
    }
    Path file = directory.resolve(name + SUFFIX);
    if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
      List<String> known = names();
      throw new BadInputException(
          "%s names the profile %s, but there is no %s; %s."
              .formatted(
                  namedBy,
                  name,
                  file,
                  known.isEmpty()
                      ? "save the cluster's client properties there"
                      : "the profiles are " + Words.list(known, 20)));
    }
    return ClientProperties.read(file, file.toString());
  }

  ProfileList list() {
    return new ProfileList(directory.toString(), names().stream().map(this::describe).toList());
  }

  private List<String> names() {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.endsWith(SUFFIX))
          .map(file -> file.substring(0, file.length() - SUFFIX.length()))
          .filter(NAME.asMatchPredicate())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new BadInputException("Cannot list " + directory + "; check its permissions.", e);
    }
  }

  private ProfileList.Profile describe(String name) {
    boolean selected = selected().equals(Optional.of(name));
    Map<String, String> given;
    try {
      given = read(name, "--profile");
    } catch (BadInputException e) {
      return new ProfileList.Profile(name, selected, null, null, null, null, e.getMessage());
    }
    String protocol = Librdkafka.protocol(given);
    return new ProfileList.Profile(
        name,
        selected,
        Librdkafka.servers(given).map(Profiles::withoutLogin).orElse(null),
        protocol,
        Librdkafka.mechanism(given).filter(unused -> protocol.startsWith("SASL")).orElse(null),
        Optional.ofNullable(given.get("schema.registry.url"))
            .map(Profiles::withoutLogin)
            .orElse(null),
        problem(given));
  }

  private static @Nullable String problem(Map<String, String> given) {
    try {
      return ConnectionNotes.notCarriedOver(Librdkafka.translate(given).notCarriedOver())
          .map(Finding::message)
          .orElse(null);
    } catch (BadInputException e) {
      return e.getMessage();
    }
  }

  /** A password may hold any character, so all up to the last @ goes. */
  private static String withoutLogin(String addresses) {
    return addresses.strip().replaceFirst("(?s)^(\\w+://)?.*@", "$1");
  }

  static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
  }
}
