package dev.kpart.codecs.internal.schemas;

import static dev.kpart.codecs.internal.schemas.TypedJson.require;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.kpart.KeyType;
import dev.kpart.internal.BadInputException;
import java.math.BigInteger;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Messages as JSON that reads like a key of any other format: fields under their declared names,
 * and 64-bit numbers as numbers. What is typed may also be in Protobuf's own JSON mapping.
 */
final class ProtobufJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private ProtobufJson() {}

  static ObjectNode toJson(Message message) {
    ObjectNode json = NODES.objectNode();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      if (!field.hasPresence() || message.hasField(field)) {
        json.set(field.getName(), toJson(field, message.getField(field)));
      }
    }
    // Keys that differ only in a field which the schema lacks are still two keys.
    message
        .getUnknownFields()
        .asMap()
        .forEach(
            (number, field) ->
                json.put(
                    "#" + number,
                    "0x" + HexFormat.of().formatHex(field.toByteString(number).toByteArray())));
    return json;
  }

  static JsonNode toJson(FieldDescriptor field, Object value) {
    if (!(value instanceof List<?> elements)) {
      return single(field, value);
    }
    if (!field.isMapField()) {
      return NODES
          .arrayNode()
          .addAll(elements.stream().map(element -> single(field, element)).toList());
    }
    ObjectNode map = NODES.objectNode();
    List<FieldDescriptor> parts = field.getMessageType().getFields();
    for (Object element : elements) {
      Message entry = (Message) element;
      map.set(
          single(parts.get(0), entry.getField(parts.get(0))).asText(),
          single(parts.get(1), entry.getField(parts.get(1))));
    }
    return map;
  }

  /** A message of one field may be typed as that field's value. */
  static DynamicMessage fromText(Descriptor type, String text, Map<String, String> defaults) {
    if (TypedJson.isObject(text) || type.getFields().size() != 1) {
      return fromJson("", type, TypedJson.parse(text), defaults);
    }
    FieldDescriptor only = type.getFields().get(0);
    return fromJson(
        "",
        type,
        NODES
            .objectNode()
            .set(only.getName(), only.isRepeated() ? TypedJson.parse(text) : NODES.textNode(text)),
        defaults);
  }

  private static JsonNode single(FieldDescriptor field, Object value) {
    return switch (field.getJavaType()) {
      case MESSAGE -> toJson((Message) value);
      case STRING -> NODES.textNode((String) value);
      case BYTE_STRING ->
          NODES.textNode(Base64.getEncoder().encodeToString(((ByteString) value).toByteArray()));
      case BOOLEAN -> NODES.booleanNode((Boolean) value);
      case FLOAT -> NODES.numberNode((Float) value);
      case DOUBLE -> NODES.numberNode((Double) value);
      case INT ->
          NODES.numberNode(
              isSigned(field) ? (Integer) value : Integer.toUnsignedLong((Integer) value));
      case LONG ->
          isSigned(field)
              ? NODES.numberNode((Long) value)
              : NODES.numberNode(new BigInteger(Long.toUnsignedString((Long) value)));
      case ENUM -> {
        EnumValueDescriptor constant = (EnumValueDescriptor) value;
        yield constant.getIndex() < 0
            ? NODES.numberNode(constant.getNumber())
            : NODES.textNode(constant.getName());
      }
    };
  }

  private static DynamicMessage fromJson(
      String path, Descriptor type, JsonNode json, Map<String, String> defaults) {
    require(json.isObject(), path, "a JSON object");
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    for (Map.Entry<String, JsonNode> given : json.properties()) {
      String name = given.getKey();
      JsonNode value = given.getValue();
      String at = TypedJson.child(path, name);
      FieldDescriptor field =
          type.getFields().stream()
              .filter(known -> known.getName().equals(name) || known.getJsonName().equals(name))
              .findFirst()
              .orElse(null);
      if (field == null) {
        TypedJson.requireOmissible(at, value, defaults);
      } else if (field.isMapField()) {
        require(value.isObject(), at, "an object");
        value
            .properties()
            .forEach(
                entry ->
                    message.addRepeatedField(
                        field,
                        fromJson(
                            at,
                            field.getMessageType(),
                            NODES
                                .objectNode()
                                .put("key", entry.getKey())
                                .set("value", entry.getValue()),
                            defaults)));
      } else if (field.isRepeated()) {
        require(value.isArray(), at, "an array");
        value.forEach(
            element -> message.addRepeatedField(field, fromJson(at, field, element, defaults)));
      } else if (!value.isNull()) {
        message.setField(field, fromJson(at, field, value, defaults));
      }
    }
    if (!message.isInitialized()) {
      throw new TypedJson.Misfit(
          TypedJson.child(path, message.findInitializationErrors().get(0)), "is missing");
    }
    return message.build();
  }

  private static Object fromJson(
      String path, FieldDescriptor field, JsonNode value, Map<String, String> defaults) {
    return switch (field.getJavaType()) {
      case MESSAGE -> fromJson(path, field.getMessageType(), value, defaults);
      case STRING -> {
        require(value.isTextual(), path, "a string");
        yield value.textValue();
      }
      case BYTE_STRING -> {
        try {
          yield ByteString.copyFrom(KeyType.BASE64.encode(value.asText()));
        } catch (BadInputException e) {
          throw new TypedJson.Misfit(path, "is not Base64");
        }
      }
      case BOOLEAN -> {
        require(value.asText().matches("true|false"), path, "true or false");
        yield Boolean.valueOf(value.asText());
      }
      case FLOAT -> number(path, value).floatValue();
      case DOUBLE -> number(path, value).doubleValue();
      case INT ->
          TypedJson.whole(path, number(path, value), Integer.SIZE, isSigned(field)).intValue();
      case LONG ->
          TypedJson.whole(path, number(path, value), Long.SIZE, isSigned(field)).longValue();
      case ENUM -> {
        EnumValueDescriptor constant =
            value.isInt()
                ? field.getEnumType().findValueByNumberCreatingIfUnknown(value.intValue())
                : field.getEnumType().findValueByName(value.asText());
        require(constant != null, path, "a value of " + field.getEnumType().getName());
        yield requireNonNull(constant);
      }
    };
  }

  /** Protobuf's JSON mapping quotes long numbers. */
  private static JsonNode number(String path, JsonNode value) {
    require(
        value.isNumber() || value.asText().matches("-?(0|[1-9]\\d*)(\\.\\d+)?"), path, "a number");
    return value.isNumber() ? value : TypedJson.parse(value.asText());
  }

  private static boolean isSigned(FieldDescriptor field) {
    return switch (field.getType()) {
      case UINT32, FIXED32, UINT64, FIXED64 -> false;
      default -> true;
    };
  }
}
