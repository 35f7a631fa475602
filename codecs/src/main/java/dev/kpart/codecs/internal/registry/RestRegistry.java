package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.kpart.Key;
import dev.kpart.codecs.internal.schemas.KeySchemas;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.SchemaRegistry.Unavailable;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A registry with Confluent's REST API. It only reads, and asks for a schema once. What can change,
 * such as a subject's versions or a failure, is remembered for a minute.
 */
public final class RestRegistry implements SchemaRegistry {
  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int MOST_VERSIONS = 64;
  private static final int MOST_REFERENCES = 256;

  private final String addresses;
  private final Map<String, String> properties;
  private final Duration timeout;
  private final boolean required;
  private final Map<SchemaId, RegisteredSchema> schemas = new ConcurrentHashMap<>();
  private final Map<RegisteredSchema.Version, JsonNode> registrations = new HashMap<>();
  private final Map<SchemaId, String> missing = new HashMap<>();
  private final Map<String, List<RegisteredSchema>> subjects = new HashMap<>();
  private @Nullable RegistryApi api;
  private @Nullable String failure;
  private long rememberedSince = System.nanoTime();

  private RestRegistry(
      String addresses, Map<String, String> properties, Duration timeout, boolean required) {
    this.addresses = addresses;
    this.properties = Map.copyOf(properties);
    this.timeout = timeout;
    this.required = required;
  }

  /**
   * Returns the registry at this URL, which is then required, or else the one that the properties
   * name, or else null. Nothing is sent yet.
   */
  public static @Nullable RestRegistry named(
      @Nullable String url, Map<String, String> properties, Duration timeout) {
    String addresses = url != null ? url : properties.getOrDefault(RegistrySettings.URL, "");
    return url == null && addresses.isBlank()
        ? null
        : new RestRegistry(addresses, properties, timeout, url != null);
  }

  /** Fails now, and not after a long read, if a required registry is down or refuses the login. */
  public void check() {
    try {
      if (required) {
        ask(registry -> Optional.ofNullable(registry.getIfOffered("/schemas/types")));
      }
    } catch (Unavailable e) {
      throw new IncompleteException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public boolean isRequired() {
    return required;
  }

  @Override
  public SchemaRegistry optional() {
    return new RestRegistry(addresses, properties, timeout, false);
  }

  @Override
  public RegisteredSchema schema(SchemaId id) {
    RegisteredSchema known = schemas.get(id);
    return known != null ? known : ask(registry -> fetch(registry, id));
  }

  @Override
  public List<RegisteredSchema> versions(String subject) {
    return ask(
        registry -> subjects.computeIfAbsent(subject, unused -> fetchVersions(registry, subject)));
  }

  @Override
  public List<String> subjects() {
    JsonNode names =
        ask(
            registry ->
                requireNonNullElse(registry.getIfOffered("/subjects"), MissingNode.getInstance()));
    return names.valueStream().map(JsonNode::asText).sorted().toList();
  }

  private synchronized <T> T ask(Function<RegistryApi, T> question) {
    if (System.nanoTime() - rememberedSince > MEMORY_NANOS) {
      rememberedSince = System.nanoTime();
      failure = null;
      missing.clear();
      subjects.clear();
    }
    if (failure != null) {
      throw new Unavailable(failure);
    }
    try {
      if (api == null) {
        api = new RegistryApi(new RegistrySettings(addresses, properties), timeout);
      }
      return question.apply(api);
    } catch (Unavailable | BadInputException e) {
      if (required && e instanceof BadInputException) {
        throw e;
      }
      rememberedSince = System.nanoTime();
      failure = String.valueOf(e.getMessage());
      throw new Unavailable(failure);
    }
  }

  private RegisteredSchema fetch(RegistryApi registry, SchemaId id) {
    if (!schemas.containsKey(id) && !missing.containsKey(id)) {
      try {
        JsonNode found = lookUp(registry, id);
        schemas.put(
            id, new RegisteredSchema(id, parse(registry, id, found), versionsOf(registry, id)));
      } catch (NoSchema e) {
        missing.put(id, String.valueOf(e.getMessage()));
      }
    }
    RegisteredSchema schema = schemas.get(id);
    if (schema == null) {
      throw new NoSchema(requireNonNull(missing.get(id)));
    }
    return schema;
  }

  private static JsonNode lookUp(RegistryApi registry, SchemaId id) {
    JsonNode found =
        switch (id.kind()) {
          case CONFLUENT -> registry.get("/schemas/ids/" + id);
          case GUID -> registry.getIfOffered("/schemas/guids/" + id);
          // Confluent's API numbers Apicurio's schemas by content, so it would give another one.
          case APICURIO ->
              throw new NoSchema(
                  "Schema id "
                      + id
                      + " is an Apicurio global id, which Confluent's API cannot look up.");
          case GLUE ->
              throw new NoSchema("Schema id " + id + " is from AWS Glue, which kpart cannot read.");
        };
    if (found == null) {
      throw new NoSchema(registry.name() + " has no schema with id " + id + ".");
    }
    return found;
  }

  private static List<RegisteredSchema.Version> versionsOf(RegistryApi registry, SchemaId id) {
    JsonNode uses =
        id.number() == null ? null : registry.getIfOffered("/schemas/ids/" + id + "/versions");
    return uses == null
        ? List.of()
        : uses.valueStream().filter(use -> use.has("subject")).map(RestRegistry::version).toList();
  }

  private List<RegisteredSchema> fetchVersions(RegistryApi registry, String subject) {
    JsonNode numbers = requireNonNullElse(registry.get(path(subject)), MissingNode.getInstance());
    List<RegisteredSchema> versions = new ArrayList<>();
    for (int number :
        numbers
            .valueStream()
            .map(JsonNode::asInt)
            .sorted(Comparator.reverseOrder())
            .limit(MOST_VERSIONS)
            .toList()) {
      RegisteredSchema.Version version = new RegisteredSchema.Version(subject, number);
      try {
        JsonNode found = registration(registry, version);
        SchemaId id = SchemaId.of(found.path("id").asInt());
        // Apicurio leaves the type and the references out of a version, so the id is asked for.
        versions.add(new RegisteredSchema(id, fetch(registry, id).schema(), List.of(version)));
      } catch (NoSchema e) {
        // Without its latest version, a subject would seem to end earlier than it does.
        if (versions.isEmpty()) {
          throw new Unavailable(String.valueOf(e.getMessage()));
        }
      }
    }
    return List.copyOf(versions);
  }

  private KeySchema parse(RegistryApi registry, SchemaId id, JsonNode found) {
    Map<String, String> references = new LinkedHashMap<>();
    addReferences(registry, found, new HashSet<>(), references);
    try {
      KeySchema.Format format =
          switch (found.path("schemaType").asText("AVRO")) {
            case "AVRO" -> KeySchema.Format.AVRO;
            case "PROTOBUF" -> KeySchema.Format.PROTOBUF;
            case "JSON" -> KeySchema.Format.JSON_SCHEMA;
            default -> throw new BadInputException("neither Avro, Protobuf nor JSON Schema");
          };
      return KeySchemas.parse(format, found.path("schema").asText(), references);
    } catch (BadInputException e) {
      throw new NoSchema(
          registry.name() + " has schema id " + id + ", but that is " + e.getMessage() + ".");
    }
  }

  /** Adds each reference after those that it needs itself. */
  private void addReferences(
      RegistryApi registry, JsonNode schema, Set<String> seen, Map<String, String> into) {
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asText();
      if (seen.size() == MOST_REFERENCES) {
        throw new NoSchema(
            registry.name() + " has a schema with over " + MOST_REFERENCES + " references.");
      }
      if (seen.add(name)) {
        JsonNode found = registration(registry, version(reference));
        addReferences(registry, found, seen, into);
        into.put(name, found.path("schema").asText());
      }
    }
  }

  private JsonNode registration(RegistryApi registry, RegisteredSchema.Version version) {
    JsonNode found =
        registrations.computeIfAbsent(
            version,
            unused ->
                registry.get(
                    path(version.subject())
                        + "/"
                        + (version.number() < 0 ? "latest" : version.number())));
    if (found == null) {
      throw new NoSchema(
          "%s has no version %s of subject %s."
              .formatted(registry.name(), version.number(), Key.of(version.subject())));
    }
    return found;
  }

  private static RegisteredSchema.Version version(JsonNode named) {
    return new RegisteredSchema.Version(
        named.path("subject").asText(), named.path("version").asInt());
  }

  private static String path(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
  }
}
