package dev.kpart.codecs.internal.registry;

import static java.util.Objects.requireNonNull;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.keys.SchemaRegistry.Unavailable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** Bytes that only look like ids must not flood the registry. */
  private static final int MOST_MISSING_A_MINUTE = 10_000;

  /** Each context of a registry numbers its schemas from 1, and the subject tells the context. */
  private record ScopedId(SchemaId id, String subject) {}

  private final String addresses;
  private final Map<String, String> properties;
  private final Duration timeout;
  private final boolean required;
  private final Map<ScopedId, RegisteredSchema> schemas = new ConcurrentHashMap<>();
  private final Map<ScopedId, String> missing = new HashMap<>();
  private final Map<String, List<RegisteredSchema>> subjects = new HashMap<>();
  private @Nullable RegistryQueries queries;
  private @Nullable Prose failure;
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
    RegistrySettings.requireOwnLogin(
        Prose.from(Flag.SCHEMA_REGISTRY),
        url,
        RegistrySettings.URL + " among the client properties",
        properties);
    String addresses = url != null ? url : properties.getOrDefault(RegistrySettings.URL, "");
    return url == null && addresses.isBlank()
        ? null
        : new RestRegistry(addresses, properties, timeout, url != null);
  }

  /** Fails now, and not after a long read, if a required registry is down or refuses the login. */
  public void check() {
    if (required) {
      ask(registry -> Optional.ofNullable(registry.api().getIfOffered("/schemas/types")));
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
      return ask(registry -> registry.definition(id, subject));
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
    return ask(RegistryQueries::subjects);
  }

  private synchronized <T> T ask(Function<RegistryQueries, T> question) {
    if (System.nanoTime() - rememberedSince > MEMORY_NANOS) {
      rememberedSince = System.nanoTime();
      failure = null;
      missing.clear();
      subjects.clear();
      Optional.ofNullable(queries).ifPresent(RegistryQueries::forgetLists);
    }
    if (failure != null) {
      throw new Unavailable(failure);
    }
    try {
      if (queries == null) {
        queries =
            new RegistryQueries(
                new RegistryApi(new RegistrySettings(addresses, properties), timeout));
      }
      return question.apply(queries);
    } catch (Unavailable | BadInputException e) {
      if (e instanceof Forbidden || (required && e instanceof BadInputException)) {
        throw e;
      }
      rememberedSince = System.nanoTime();
      failure = Prose.from(e);
      throw new Unavailable(failure);
    }
  }

  private RegisteredSchema fetch(RegistryQueries registry, ScopedId scoped) {
    if (!schemas.containsKey(scoped) && !missing.containsKey(scoped)) {
      if (missing.size() == MOST_MISSING_A_MINUTE) {
        throw new NoSchema(
            registry.api().name() + " lacks so many of these ids that it was not asked for all.");
      }
      try {
        schemas.put(scoped, registry.schema(scoped.id, scoped.subject));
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

  private List<RegisteredSchema> fetchVersions(RegistryQueries registry, String subject) {
    List<RegisteredSchema> versions = new ArrayList<>();
    for (RegisteredSchema.Version version : registry.versions(subject)) {
      try {
        SchemaId id = registry.idOf(version);
        // Apicurio leaves the type and the references out of a version, so the id is asked for.
        versions.add(
            new RegisteredSchema(
                id,
                fetch(registry, new ScopedId(id, version.subject())).schema(),
                List.of(version)));
      } catch (NoSchema e) {
        // Without its latest version, a subject would seem to end earlier than it does.
        if (versions.isEmpty()) {
          throw new Unavailable(String.valueOf(e.getMessage()));
        }
      }
    }
    return List.copyOf(versions);
  }
}
