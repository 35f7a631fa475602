package dev.kpart.codecs.internal.schemas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.KeySchema;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/**
 * An Avro schema. A key is typed as plain JSON or in Avro's JSON encoding, or bare where the schema
 * leaves no doubt: {@code 4242} for a long, a nullable long, or a record of one such field.
 */
public final class AvroSchema implements KeySchema {
  private static final long serialVersionUID = 1;

  private final Schema schema;

  /** Parses a schema after those that it refers to, which come in the order of their use. */
  public AvroSchema(String text, Collection<String> references) {
    try {
      // As in Confluent's own client: a registry holds schemas that strict Avro refuses.
      Schema.Parser parser =
          new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
      references.forEach(parser::parse);
      schema = parser.parse(text);
    } catch (RuntimeException | StackOverflowError e) {
      throw new BadInputException("not an Avro schema (" + TypedJson.cause(e) + ")", e);
    }
  }

  @Override
  public Format format() {
    return Format.AVRO;
  }

  @Override
  public List<String> types() {
    return branches(schema).stream().filter(AvroSchema::isRecord).map(Schema::getFullName).toList();
  }

  @Override
  public Map<String, Field> fields(@Nullable String type) {
    Map<String, Field> leaves = new LinkedHashMap<>();
    Schema root =
        branches(schema).stream()
            .filter(branch -> isRecord(branch) && branch.getFullName().equals(type))
            .findFirst()
            .orElse(schema);
    addLeaves("", root, null, new HashSet<>(), leaves);
    return leaves;
  }

  @Override
  public @Nullable Value decode(byte[] array, int offset, int length, boolean prefixed) {
    if (schema.getType() == Schema.Type.BYTES) {
      return length > LARGEST
          ? null
          : new Value(
              null, TextNode.valueOf(new String(array, offset, length, ISO_8859_1)).toString());
    }
    return AvroReader.decode(schema, array, offset, length);
  }

  @Override
  public boolean decodes(byte[] array, int offset, int length, boolean prefixed) {
    return schema.getType() == Schema.Type.BYTES
        ? prefixed && length <= LARGEST
        : AvroReader.decodes(schema, array, offset, length);
  }

  @Override
  public List<Body> encode(String text, Map<String, String> defaults, boolean prefixed) {
    try {
      // Confluent's serializer writes a schema of plain bytes without Avro's length in front.
      if (prefixed && schema.getType() == Schema.Type.BYTES) {
        return List.of(new Body(null, Key.of(AvroWriter.latin1("", TextNode.valueOf(text)))));
      }
      List<String> types = types();
      byte[] bytes = new AvroWriter(defaults).encode(schema, spelledOut(schema, text, true));
      return List.of(new Body(types.size() == 1 ? types.get(0) : null, Key.of(bytes)));
    } catch (TypedJson.Misfit e) {
      throw TypedJson.refusal(
          text, format(), e, "write it as kafka-avro-console-consumer prints it");
    }
  }

  /** Returns a union's branches other than null, or else the type itself. */
  static List<Schema> branches(Schema type) {
    return type.isUnion()
        ? type.getTypes().stream().filter(branch -> !branch.isNullable()).toList()
        : List.of(type);
  }

  private static boolean isRecord(Schema type) {
    return type.getType() == Schema.Type.RECORD;
  }

  private static JsonNode spelledOut(Schema type, String text, boolean isWholeKey) {
    if (type.getLogicalType() instanceof LogicalTypes.Decimal && text.matches("-?\\d+(\\.\\d+)?")) {
      return TypedJson.parse(text);
    }
    return switch (type.getType()) {
      case STRING, ENUM, BYTES, FIXED -> TextNode.valueOf(text);
      case RECORD -> {
        if (TypedJson.isObject(text) || !isWholeKey || type.getFields().size() != 1) {
          yield TypedJson.parse(text);
        }
        Schema.Field field = type.getFields().get(0);
        yield TypedJson.JSON
            .createObjectNode()
            .set(field.name(), spelledOut(field.schema(), text, false));
      }
      case UNION ->
          TypedJson.isObject(text) || branches(type).size() != 1
              ? TypedJson.parse(text)
              : spelledOut(branches(type).get(0), text, isWholeKey);
      default -> TypedJson.parse(text);
    };
  }

  private static void addLeaves(
      String path,
      Schema type,
      @Nullable JsonNode fallback,
      Set<String> open,
      Map<String, Field> leaves) {
    List<Schema> branches = branches(type);
    if (branches.size() != 1
        || !isRecord(branches.get(0))
        || open.size() >= DEEPEST
        || !open.add(branches.get(0).getFullName())) {
      String name =
          (type.isUnion() ? type.getTypes().stream() : Stream.of(type))
              .map(Schema::getName)
              .collect(Collectors.joining("|"));
      leaves.put(
          path,
          new Field(name, fallback == null || fallback.isNull() ? null : TypedJson.text(fallback)));
      return;
    }
    for (Schema.Field field : branches.get(0).getFields()) {
      if (leaves.size() < MOST_LEAVES) {
        JsonNode inherited = fallback == null ? null : fallback.get(field.name());
        addLeaves(
            TypedJson.child(path, field.name()),
            field.schema(),
            inherited == null ? Accessor.defaultValue(field) : inherited,
            open,
            leaves);
      }
    }
    open.remove(branches.get(0).getFullName());
  }
}
