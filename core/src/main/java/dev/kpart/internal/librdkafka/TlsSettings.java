package dev.kpart.internal.librdkafka;

import dev.kpart.internal.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Hands librdkafka's PEM files to Java's client, which takes their text. */
final class TlsSettings {
  private static final String HOST_CHECK = "ssl.endpoint.identification.algorithm";
  private static final String CIPHERS = "ssl.cipher.suites";
  private static final long MOST_BYTES = 1 << 20;

  private TlsSettings() {}

  static void translate(Map<String, String> given, Map<String, String> java, Set<String> left) {
    if (!given.containsKey(Librdkafka.TRUST_STORE)) {
      trust(given, java);
    }
    if (!given.containsKey(Librdkafka.KEY_STORE)) {
      clientCertificate(given, java);
    }
    if ("none".equalsIgnoreCase(given.get(HOST_CHECK))) {
      java.put(HOST_CHECK, "");
    }
    // OpenSSL has its own names for ciphers, and colons between them.
    if (!given.getOrDefault(CIPHERS, "").matches("\\s*((TLS|SSL)_[\\w,\\s]*)?")) {
      java.remove(CIPHERS);
      left.add(CIPHERS);
    }
  }

  private static void trust(Map<String, String> given, Map<String, String> java) {
    // "probe" asks for the system's authorities, which Java trusts when it is given none.
    if (!"probe".equals(given.get("ssl.ca.location"))) {
      pem(given, "ssl.ca", "CERTIFICATE")
          .ifPresent(
              certificates -> {
                java.put("ssl.truststore.type", "PEM");
                java.put("ssl.truststore.certificates", certificates);
                java.remove("ssl.truststore.password");
              });
    }
  }

  private static void clientCertificate(Map<String, String> given, Map<String, String> java) {
    Optional<String> chain = pem(given, "ssl.certificate", "CERTIFICATE");
    Optional<String> key = pem(given, "ssl.key", "PRIVATE KEY");
    if (chain.isPresent() != key.isPresent()) {
      throw new BadInputException(
          "A client certificate needs both ssl.certificate.location and ssl.key.location.");
    }
    if (chain.isEmpty()) {
      return;
    }

    java.put("ssl.keystore.type", "PEM");
    java.put("ssl.keystore.certificate.chain", chain.orElseThrow());
    java.put(
        "ssl.keystore.key",
        ClientKey.plain(key.orElseThrow(), given.getOrDefault("ssl.key.password", "")));
    java.remove("ssl.keystore.password");
    java.remove("ssl.key.password");
  }

  /** The text of PREFIX.pem, or else of the file or directory that PREFIX.location names. */
  private static Optional<String> pem(Map<String, String> given, String prefix, String label) {
    String inline = given.getOrDefault(prefix + ".pem", "");
    String location = given.getOrDefault(prefix + ".location", "").strip();
    if (inline.isEmpty() && location.isEmpty()) {
      return Optional.empty();
    }
    String setting = prefix + (inline.isEmpty() ? ".location" : ".pem");
    String text = inline.isEmpty() ? read(setting, location) : inline.replace("\\n", "\n");
    if (!text.contains(label + "-----")) {
      throw new BadInputException(
          setting + " holds no " + label.toLowerCase(Locale.ROOT) + " in PEM format.");
    }
    return Optional.of(text);
  }

  private static String read(String setting, String location) {
    try (Stream<Path> found = Files.walk(Path.of(location), 1, FileVisitOption.FOLLOW_LINKS)) {
      StringBuilder text = new StringBuilder();
      for (Path file : found.filter(Files::isRegularFile).sorted().toList()) {
        if (Files.size(file) <= MOST_BYTES) {
          text.append(Files.readString(file, StandardCharsets.ISO_8859_1)).append('\n');
        }
      }
      return text.toString();
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      // A key's text under the wrong name must not be printed.
      String shown = location.contains("-----") ? "the file" : location;
      throw new BadInputException(
          "Cannot read "
              + shown
              + ", which "
              + setting
              + " names; check its path and permissions.");
    }
  }
}
