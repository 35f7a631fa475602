package dev.kpart.cli.internal;

import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.codecs.internal.registry.RestRegistry;
import dev.kpart.internal.audit.RegistryUnavailable;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.TopicSchemas;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names a schema registry. It hands a command its key codecs. */
final class RegistryOption {
  @Option(
      names = {"-r", "--schema-registry"},
      paramLabel = "URL",
      description =
          "The schema registry that has the keys' schemas (default: schema.registry.url among the"
              + " client properties, where its login goes too).")
  private @Nullable String url;

  private @Nullable KeyCodecs codecs;

  boolean isGiven() {
    return url != null;
  }

  /** A registry that the flag names is tried at once; one in the properties, when it is needed. */
  KeyCodecs codecs(ClusterOptions cluster) {
    if (codecs == null) {
      RestRegistry registry = RestRegistry.named(url, cluster.properties(), cluster.timeout());
      if (registry != null) {
        registry.check();
      }
      codecs = new KeyCodecs(JacksonKeys.INSTANCE, registry);
    }
    return codecs;
  }

  /** For keys that come from no key table: decodes them by the versions of the topic's subject. */
  KeyDisplay display(ClusterOptions cluster, String topic, Terminal terminal) {
    SchemaRegistry registry = codecs(cluster).registry();
    TopicSchemas schemas =
        registry == null
            ? TopicSchemas.NONE
            : TopicSchemas.ofSubject(registry, SchemaRegistry.keySubject(topic));
    if (schemas.failure() != null) {
      terminal.warn(new RegistryUnavailable(schemas.failure()).finding());
    }
    return new KeyDisplay(codecs(cluster).byBytes().with(schemas), false);
  }
}
