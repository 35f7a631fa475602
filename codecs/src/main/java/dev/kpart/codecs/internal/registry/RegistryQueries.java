package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.kpart.Key;
import dev.kpart.codecs.internal.schemas.KeySchemas;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.RegisteredSchema;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.keys.SchemaRegistry.NoSchema;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The requests of Confluent's REST API, with its contexts and references. For one thread at a time.
 */
final class RegistryQueries {
  private static final int MOST_REFERENCES = 256;

  private final RegistryApi registry;
  private final Map<RegisteredSchema.Version, JsonNode> registrations = new HashMap<>();
  private final Map<String, List<String>> lists = new HashMap<>();

  RegistryQueries(RegistryApi registry) {
    this.registry = registry;
  }

  RegisteredSchema schema(SchemaId id, String givenSubject) {
    String subject = givenSubject.isEmpty() ? onlyContext(id) : givenSubject;
    JsonNode found = lookUp(id, subject);
    List<RegisteredSchema.Version> versions = versionsOf(id, subject);
    String owner =
        found.path("subject").asText(versions.isEmpty() ? subject : versions.get(0).subject());
    return new RegisteredSchema(id, parse(id, found, owner), versions);
  }

  String definition(SchemaId id, String subject) {
    JsonNode found = lookUp(id, subject);
    Map<String, String> references = new TreeMap<>();
    addReferences(found, found.path("subject").asText(subject), new HashSet<>(), references);
    return (found.path("schema").asText() + references).replaceAll("\\s+", "");
  }

  List<String> subjects() {
    return list("/subjects");
  }

  /** Returns a subject's versions, the latest first. */
  List<RegisteredSchema.Version> versions(String subject) {
    JsonNode numbers = registry.get(path(subject));
    if (numbers == null) {
      // Unlike an id, a subject is not sought in the other contexts by the registry itself.
      List<String> elsewhere =
          subjects().stream()
              .filter(name -> name.equals(contextOf(name) + subject) && !name.equals(subject))
              .toList();
      return elsewhere.size() == 1 ? versions(elsewhere.get(0)) : List.of();
    }
    return numbers
        .valueStream()
        .map(JsonNode::asInt)
        .sorted(Comparator.reverseOrder())
        .map(number -> new RegisteredSchema.Version(subject, number))
        .toList();
  }

  SchemaId idOf(RegisteredSchema.Version version) {
    return SchemaId.of(registration(version).path("id").asInt());
  }

  /** Has the subjects and contexts asked for again. */
  void forgetLists() {
    lists.clear();
  }

  RegistryApi api() {
    return registry;
  }

  private List<String> list(String path) {
    return lists.computeIfAbsent(
        path,
        unused ->
            requireNonNullElse(registry.getIfOffered(path), MissingNode.getInstance())
                .valueStream()
                .map(JsonNode::asText)
                .sorted()
                .toList());
  }

  /** Without a subject the registry takes the default context, whose id may be another schema. */
  private String onlyContext(SchemaId id) {
    List<String> contexts =
        id.number() == null || registry.name().contains("/contexts/")
            ? List.of()
            : list("/contexts");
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

  private JsonNode lookUp(SchemaId id, String subject) {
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

  private List<RegisteredSchema.Version> versionsOf(SchemaId id, String subject) {
    JsonNode uses =
        id.number() == null
            ? null
            : registry.getIfOffered("/schemas/ids/" + id + "/versions" + query(subject));
    return uses == null
        ? List.of()
        : uses.valueStream()
            .filter(use -> use.has("subject"))
            .map(RegistryQueries::version)
            .toList();
  }

  private KeySchema parse(SchemaId id, JsonNode found, String subject) {
    Map<String, String> references = new LinkedHashMap<>();
    addReferences(found, subject, new HashSet<>(), references);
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
      JsonNode schema, String subject, Set<String> seen, Map<String, String> into) {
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
                new RegisteredSchema.Version(qualified, reference.path("version").asInt()));
        addReferences(found, qualified, seen, into);
        into.put(name, found.path("schema").asText());
      }
    }
  }

  /** A version that was soft-deleted still serves the schemas that refer to it. */
  private JsonNode registration(RegisteredSchema.Version version) {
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
