package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.kpart.Key;
import dev.kpart.codecs.internal.schemas.KeySchemas;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.SchemaRegistry.Unavailable;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A registry with Confluent's REST API. It only reads, and asks for a schema once. What can change,
 * such as a subject's versions or a failure, is remembered for a minute.
 */
public final class RestRegistry implements SchemaRegistry {
  public static final String URL = "schema.registry.url";

  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Bytes that only look like ids must not flood the registry. */
  private static final int MOST_MISSING_A_MINUTE = 10_000;

  private static final int MOST_REFERENCES = 256;

  /** Each context of a registry numbers its schemas from 1, and the subject tells the context. */
  private record ScopedId(SchemaId id, String subject) {}

  private final String addresses;
  private final Map<String, String> properties;
  private final Duration timeout;
  private final boolean required;
  private final Map<ScopedId, RegisteredSchema> schemas = new ConcurrentHashMap<>();
  private final Map<RegisteredSchema.Version, JsonNode> registrations = new HashMap<>();
  private final Map<ScopedId, String> missing = new HashMap<>();
  private final Map<String, List<RegisteredSchema>> subjects = new HashMap<>();
  private final Map<String, List<String>> lists = new HashMap<>();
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
    requireOwnLogin(
        Flag.SCHEMA_REGISTRY.toString(), url, URL + " among the client properties", properties);
    String addresses = url != null ? url : properties.getOrDefault(URL, "");
    return url == null && addresses.isBlank()
        ? null
        : new RestRegistry(addresses, properties, timeout, url != null);
  }

  /** Refuses an address that would get the login which the properties hold for another registry. */
  public static void requireOwnLogin(
      String namedBy, @Nullable String url, String owner, Map<String, String> properties) {
    String own = properties.getOrDefault(URL, "");
    if (url == null || url.isBlank() || own.isBlank() || !RegistrySettings.hasLogin(properties)) {
      return;
    }
    List<URI> named = new RegistrySettings(url, Map.of()).urls;
    List<URI> saved = new RegistrySettings(own, Map.of()).urls;
    if (Collections.disjoint(origins(named), origins(saved))) {
      throw new BadInputException(
          "%s names the registry %s, but %s names %s, and has a login for it. Nothing was sent to either; leave out the one that you do not mean."
              .formatted(namedBy, named.get(0), owner, saved.get(0)));
    }
  }

  private static List<URI> origins(List<URI> urls) {
    return urls.stream().map(url -> url.resolve("/")).toList();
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
  public RegisteredSchema schema(SchemaId id, String subject) {
    ScopedId scoped = new ScopedId(id, subject);
    RegisteredSchema known = schemas.get(scoped);
    return known != null ? known : ask(registry -> fetch(registry, scoped));
  }

  /**
   * Returns a schema's text with its references, to compare with another registry's; or null if it
   * has none.
   */
  public @Nullable String definition(SchemaId id, String subject) {
    try {
      return ask(
          registry -> {
            JsonNode found = lookUp(registry, id, subject);
            Map<String, String> references = new TreeMap<>();
            addReferences(
                registry,
                found,
                found.path("subject").asText(subject),
                new HashSet<>(),
                references);
            return (found.path("schema").asText() + references).replaceAll("\\s+", "");
          });
    } catch (NoSchema e) {
      return null;
    }
  }

  @Override
  public List<RegisteredSchema> versions(String subject) {
    return ask(
        registry -> subjects.computeIfAbsent(subject, unused -> fetchVersions(registry, subject)));
  }

  @Override
  public List<String> subjects() {
    return ask(registry -> list(registry, "/subjects"));
  }

  private List<String> list(RegistryApi registry, String path) {
    return lists.computeIfAbsent(
        path,
        unused ->
            requireNonNullElse(registry.getIfOffered(path), MissingNode.getInstance())
                .valueStream()
                .map(JsonNode::asText)
                .sorted()
                .toList());
  }

  private synchronized <T> T ask(Function<RegistryApi, T> question) {
    if (System.nanoTime() - rememberedSince > MEMORY_NANOS) {
      rememberedSince = System.nanoTime();
      failure = null;
      missing.clear();
      subjects.clear();
      lists.clear();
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
      if (e instanceof Forbidden || (required && e instanceof BadInputException)) {
        throw e;
      }
      rememberedSince = System.nanoTime();
      failure = String.valueOf(e.getMessage());
      throw new Unavailable(failure);
    }
  }

  private RegisteredSchema fetch(RegistryApi registry, ScopedId scoped) {
    if (!schemas.containsKey(scoped) && !missing.containsKey(scoped)) {
      if (missing.size() == MOST_MISSING_A_MINUTE) {
        throw new NoSchema(
            registry.name() + " lacks so many of these ids that it was not asked for all.");
      }
      try {
        SchemaId id = scoped.id;
        String subject = scoped.subject.isEmpty() ? onlyContext(registry, id) : scoped.subject;
        JsonNode found = lookUp(registry, id, subject);
        List<RegisteredSchema.Version> versions = versionsOf(registry, id, subject);
        String owner =
            found.path("subject").asText(versions.isEmpty() ? subject : versions.get(0).subject());
        schemas.put(scoped, new RegisteredSchema(id, parse(registry, id, found, owner), versions));
      } catch (NoSchema e) {
        missing.put(scoped, String.valueOf(e.getMessage()));
      }
    }
    RegisteredSchema schema = schemas.get(scoped);
    if (schema == null) {
      throw new NoSchema(requireNonNull(missing.get(scoped)));
    }
    return schema;
  }

  /** Without a subject the registry takes the default context, whose id may be another schema. */
  private String onlyContext(RegistryApi registry, SchemaId id) {
    List<String> contexts =
        id.number() == null || addresses.contains("/contexts/")
            ? List.of()
            : list(registry, "/contexts");
    if (contexts.size() < 2) {
      return "";
    }
    List<String> having =
        contexts.stream()
            .filter(name -> registry.get("/schemas/ids/" + id + query(":" + name + ":")) != null)
            .toList();
    if (having.size() > 1) {
      throw new NoSchema(
          "%s has schema id %s in the contexts %s, and no topic tells which is meant; end the registry's URL in /contexts/NAME."
              .formatted(
                  registry.name(),
                  id,
                  Words.list(having.stream().map(name -> Key.of(name).quoted()).toList(), 5)));
    }
    return having.isEmpty() ? "" : ":" + having.get(0) + ":";
  }

  private static JsonNode lookUp(RegistryApi registry, SchemaId id, String subject) {
    JsonNode found =
        switch (id.kind()) {
          case CONFLUENT -> registry.get("/schemas/ids/" + id + query(subject));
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

  private static List<RegisteredSchema.Version> versionsOf(
      RegistryApi registry, SchemaId id, String subject) {
    JsonNode uses =
        id.number() == null
            ? null
            : registry.getIfOffered("/schemas/ids/" + id + "/versions" + query(subject));
    return uses == null
        ? List.of()
        : uses.valueStream().filter(use -> use.has("subject")).map(RestRegistry::version).toList();
  }

  private List<RegisteredSchema> fetchVersions(RegistryApi registry, String subject) {
    JsonNode numbers = registry.get(path(subject));
    if (numbers == null) {
      // Unlike an id, a subject is not sought in the other contexts by the registry itself.
      List<String> elsewhere =
          list(registry, "/subjects").stream()
              .filter(name -> name.equals(contextOf(name) + subject) && !name.equals(subject))
              .toList();
      return elsewhere.size() == 1 ? fetchVersions(registry, elsewhere.get(0)) : List.of();
    }
    List<RegisteredSchema> versions = new ArrayList<>();
    for (int number :
        numbers.valueStream().map(JsonNode::asInt).sorted(Comparator.reverseOrder()).toList()) {

      RegisteredSchema.Version version = new RegisteredSchema.Version(subject, number);
      try {
        JsonNode found = registration(registry, version);
        SchemaId id = SchemaId.of(found.path("id").asInt());
        // Apicurio leaves the type and the references out of a version, so the id is asked for.
        versions.add(
            new RegisteredSchema(
                id, fetch(registry, new ScopedId(id, subject)).schema(), List.of(version)));
      } catch (NoSchema e) {
        // Without its latest version, a subject would seem to end earlier than it does.
        if (versions.isEmpty()) {
          throw new Unavailable(String.valueOf(e.getMessage()));
        }
      }
    }
    return List.copyOf(versions);
  }

  private KeySchema parse(RegistryApi registry, SchemaId id, JsonNode found, String subject) {
    Map<String, String> references = new LinkedHashMap<>();
    addReferences(registry, found, subject, new HashSet<>(), references);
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
      RegistryApi registry,
      JsonNode schema,
      String subject,
      Set<String> seen,
      Map<String, String> into) {
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asText();
      if (seen.size() == MOST_REFERENCES) {
        throw new NoSchema(
            registry.name() + " has a schema with over " + MOST_REFERENCES + " references.");
      }
      if (seen.add(name)) {
        // A reference that names no context means that of the schema which has it.
        String named = reference.path("subject").asText();
        String qualified = contextOf(named).isEmpty() ? contextOf(subject) + named : named;
        JsonNode found =
            registration(
                registry,
                new RegisteredSchema.Version(qualified, reference.path("version").asInt()));
        addReferences(registry, found, qualified, seen, into);
        into.put(name, found.path("schema").asText());
      }
    }
  }

  /** A version that was soft-deleted still serves the schemas that refer to it. */
  private JsonNode registration(RegistryApi registry, RegisteredSchema.Version version) {
    JsonNode found =
        registrations.computeIfAbsent(
            version,
            unused ->
                registry.get(
                    path(version.subject())
                        + "/"
                        + (version.number() < 0 ? "latest" : version.number() + "?deleted=true")));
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
    return "/subjects/" + encoded(subject) + "/versions";
  }

  private static String query(String subject) {
    return subject.isEmpty() ? "" : "?subject=" + encoded(subject);
  }

  private static String encoded(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }

  /** Returns ":.eu:" for ":.eu:orders-key", and nothing for the default context. */
  private static String contextOf(String subject) {
    return subject.startsWith(":.") ? subject.substring(0, subject.indexOf(':', 2) + 1) : "";
  }
}
