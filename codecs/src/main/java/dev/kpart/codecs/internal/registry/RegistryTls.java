package dev.kpart.codecs.internal.registry;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.librdkafka.Librdkafka;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** Makes TLS sockets as Kafka's client does, so that a setting means the same for both. */
final class RegistryTls {
  private RegistryTls() {}

  /** Returns null if nothing is set, so that Java's own trust applies. */
  static @Nullable SSLSocketFactory sockets(Map<String, String> settings) {
    if (settings.isEmpty()) {
      return null;
    }
    Map<String, String> given = new HashMap<>(settings);
    given.put("security.protocol", "SSL");
    try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
      factory.configure(
          new ConfigDef().withClientSslSupport().parse(Librdkafka.translate(given).properties()));
      return factory.sslContext().getSocketFactory();
    } catch (KafkaException | BadInputException e) {
      throw new BadInputException(
          "Cannot read the schema registry's truststore or keystore; check the location, type and"
              + " password under schema.registry.ssl.",
          e);
    }
  }
}
