package dev.kpart.codecs.internal.schemas;

import static dev.kpart.codecs.internal.schemas.TypedJson.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.kpart.Key;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.keys.KeySchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON Schema. The keys are JSON already, so it serves for its title, fields and defaults. Keys
 * are not validated against it, beyond the type and the required fields of one that is typed.
 */
public final class JsonSchema implements KeySchema {
  private static final long serialVersionUID = 1;

  private final JsonNode root;
  private final Map<String, JsonNode> references = new HashMap<>();

  /** Takes the schemas that it refers to by the names that its $ref gives them. */
  public JsonSchema(String text, Map<String, String> references) {
    try {
      root = TypedJson.parse(text);
      references.forEach((name, schema) -> this.references.put(name, TypedJson.parse(schema)));
      require(root.isObject() || root.isBoolean(), "", "an object");
    } catch (TypedJson.Misfit e) {
      throw new BadInputException("not a JSON Schema (" + e.getMessage() + ")", e);
    }
  }

  @Override
  public Format format() {
    return Format.JSON_SCHEMA;
  }

  @Override
  public List<String> types() {
    return root.path("title").isTextual() ? List.of(root.get("title").textValue()) : List.of();
  }

  @Override
  public Map<String, Field> fields(@Nullable String type) {
    Map<String, Field> leaves = new LinkedHashMap<>();
    addLeaves("", root, 0, leaves);
    return leaves;
  }

  @Override
  public @Nullable Value decode(byte[] array, int offset, int length, boolean prefixed) {
    // Without a prefix it is JSON like any other.
    if (!prefixed || length > LARGEST || !Utf8.isText(array, offset, length)) {
      return null;
    }
    String text = new String(array, offset, length, UTF_8);
    return JacksonKeys.INSTANCE.parse(text) == null
        ? null
        : new Value(root.path("title").textValue(), text);
  }

  /** The fields keep the order in which they were typed, with no spaces. */
  @Override
  public List<Body> encode(String text, Map<String, String> defaults, boolean prefixed) {
    JsonNode schema = resolved(root);
    String type = schema.path("type").asText();
    try {
      JsonNode key =
          type.equals("string") && !text.startsWith("\"")
              ? TextNode.valueOf(text)
              : TypedJson.parse(text);
      require(!type.equals("object") || key.isObject(), "", "a JSON object");
      for (JsonNode name : schema.path("required")) {
        if (!key.has(name.asText())) {
          throw new TypedJson.Misfit(name.asText(), "is missing");
        }
      }
      return List.of(new Body(root.path("title").textValue(), Key.of(key.toString())));
    } catch (TypedJson.Misfit e) {
      throw TypedJson.refusal(text, format(), e, "give the whole key as JSON");
    }
  }

  private void addLeaves(String path, JsonNode given, int depth, Map<String, Field> leaves) {
    JsonNode schema = resolved(given);
    JsonNode properties = schema.path("properties");
    if (properties.isEmpty() || depth >= DEEPEST) {
      JsonNode fallback = schema.path("default");
      leaves.put(
          path,
          new Field(
              schema.path("type").toString(),
              fallback.isMissingNode() || fallback.isNull() ? null : TypedJson.text(fallback)));
      return;
    }
    for (Map.Entry<String, JsonNode> property : properties.properties()) {
      if (leaves.size() < MOST_LEAVES) {
        addLeaves(TypedJson.child(path, property.getKey()), property.getValue(), depth + 1, leaves);
      }
    }
  }

  private JsonNode resolved(JsonNode schema) {
    String[] parts = schema.path("$ref").asText().split("#", 2);
    JsonNode file = parts[0].isEmpty() ? root : references.getOrDefault(parts[0], schema);
    if (parts.length == 2 && parts[1].startsWith("/")) {
      return file.at(parts[1]);
    }
    return parts[0].isEmpty() ? schema : file;
  }
}
