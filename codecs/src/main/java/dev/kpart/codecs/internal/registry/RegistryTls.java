package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.internal.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Makes TLS sockets from the schema.registry.ssl settings. */
final class RegistryTls {
  private static final Pattern PRIVATE_KEY =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private final RegistrySettings settings;

  private RegistryTls(RegistrySettings settings) {
    this.settings = settings;
  }

  /** Returns null if nothing is set, so that Java's own trust applies. */
  static @Nullable SSLSocketFactory sockets(RegistrySettings settings) {
    RegistryTls tls = new RegistryTls(settings);
    String store = "truststore";
    try {
      TrustManager[] trust = tls.trust();
      store = "keystore";
      KeyManager[] keys = tls.keys();
      if (trust == null && keys == null) {
        return null;
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys, trust, null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new BadInputException(
          "Cannot read the schema registry's %s; check the location, type and password under schema.registry.ssl.%s."
              .formatted(store, store),
          e);
    }
  }

  private TrustManager @Nullable [] trust() throws IOException, GeneralSecurityException {
    String pem = pem("truststore", "truststore.certificates", "ca.location");
    KeyStore store = pem == null ? load("truststore") : emptyStore();
    if (store == null) {
      return null;
    }
    if (pem != null) {
      for (Certificate certificate : certificates(pem)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private KeyManager @Nullable [] keys() throws IOException, GeneralSecurityException {
    String chain = pem("keystore", "keystore.certificate.chain", "certificate.location");
    KeyStore store = chain == null ? load("keystore") : emptyStore();
    if (store == null) {
      return null;
    }
    char[] password =
        requireNonNullElse(
                settings.tls("key.password"),
                requireNonNullElse(settings.tls("keystore.password"), ""))
            .toCharArray();
    if (chain != null) {
      Certificate[] certificates = certificates(chain);
      Matcher key =
          PRIVATE_KEY.matcher(
              requireNonNullElse(pem("keystore", "keystore.key", "key.location"), chain));
      if (!key.find()) {
        throw new GeneralSecurityException("no unencrypted PKCS #8 key");
      }
      PKCS8EncodedKeySpec encoded =
          new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(key.group(1)));
      store.setKeyEntry(
          "key",
          KeyFactory.getInstance(certificates[0].getPublicKey().getAlgorithm())
              .generatePrivate(encoded),
          password,
          certificates);
    }
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, password);
    return factory.getKeyManagers();
  }

  /** PEM text may be in a setting, in a store of type PEM, or in a file under librdkafka's name. */
  private @Nullable String pem(String store, String inline, String librdkafkaFile)
      throws IOException {
    String file =
        settings.tls(
            "PEM".equalsIgnoreCase(settings.tls(store + ".type"))
                ? store + ".location"
                : librdkafkaFile);
    return file == null
        ? settings.tls(inline)
        : Files.readString(Path.of(file.strip()), ISO_8859_1);
  }

  private @Nullable KeyStore load(String store) throws IOException, GeneralSecurityException {
    String file = settings.tls(store + ".location");
    String password = settings.tls(store + ".password");
    return file == null
        ? null
        : KeyStore.getInstance(
            new File(file.strip()), password == null ? null : password.toCharArray());
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static Certificate[] certificates(String pem) throws GeneralSecurityException {
    List<Certificate> certificates = new ArrayList<>();
    for (Matcher block = CERTIFICATE.matcher(pem); block.find(); ) {
      // A properties file joins a certificate's lines with spaces.
      byte[] der =
          Base64.getMimeDecoder().decode(block.group().replaceAll("-----[A-Z ]+-----", ""));
      certificates.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(der)));
    }
    if (certificates.isEmpty()) {
      throw new GeneralSecurityException("no certificate");
    }
    return certificates.toArray(Certificate[]::new);
  }
}
