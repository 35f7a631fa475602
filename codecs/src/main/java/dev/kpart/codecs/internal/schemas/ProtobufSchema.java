package dev.kpart.codecs.internal.schemas;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.SchemaId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A .proto file. Any of its messages can be a key: indexes before the fields say which. */
public final class ProtobufSchema implements KeySchema {
  private static final long serialVersionUID = 1;

  /** Descriptors are not serializable, so Spark's executors get the text and parse it again. */
  private record Source(String text, Map<String, String> imports, SchemaId.Kind prefix)
      implements Serializable {
    private Object readResolve() {
      return new ProtobufSchema(this);
    }
  }

  private final Source source;
  private final transient MessageMarks marks;
  private final transient List<Descriptor> messages = new ArrayList<>();

  /** Takes the file and its imports by name, each as text or as a Base64 FileDescriptorProto. */
  public ProtobufSchema(String text, Map<String, String> imports) {
    this(new Source(text, Map.copyOf(imports), SchemaId.Kind.CONFLUENT));
  }

  private ProtobufSchema(Source source) {
    this.source = source;
    FileDescriptor file = ProtoFiles.build(source.text, source.imports);
    marks = new MessageMarks(file, source.prefix);
    file.getMessageTypes().forEach(this::addMessages);
    if (messages.isEmpty()) {
      throw new BadInputException("not a Protobuf schema (it has no message)");
    }
  }

  /** Returns the names of the files that .proto text imports; none if it does not parse. */
  public static List<String> importsOf(String text) {
    try {
      return ProtoFiles.parse("key.proto", text).getDependencyList();
    } catch (BadInputException reportedWhenItIsBuilt) {
      return List.of();
    }
  }

  @Override
  public Format format() {
    return Format.PROTOBUF;
  }

  @Override
  public KeySchema behind(SchemaId.Kind prefix) {
    return new ProtobufSchema(new Source(source.text, source.imports, prefix));
  }

  @Override
  public List<String> types() {
    return messages.stream().map(Descriptor::getFullName).toList();
  }

  @Override
  public Map<String, Field> fields(@Nullable String type) {
    Map<String, Field> leaves = new LinkedHashMap<>();
    addLeaves("", messages.get(Math.max(0, types().indexOf(type))), new HashSet<>(), leaves);
    return leaves;
  }

  @Override
  public @Nullable Value decode(byte[] array, int offset, int length, boolean prefixed) {
    DynamicMessage message = parse(array, offset, length, prefixed);
    return message == null
        ? null
        : new Value(
            message.getDescriptorForType().getFullName(), ProtobufJson.toJson(message).toString());
  }

  @Override
  public boolean decodes(byte[] array, int offset, int length, boolean prefixed) {
    return parse(array, offset, length, prefixed) != null;
  }

  /** Of the messages that the key fits, takes those that it leaves the fewest fields of unset. */
  @Override
  public List<Body> encode(String text, Map<String, String> defaults, boolean prefixed) {
    TreeMap<Integer, List<Body>> bySize = new TreeMap<>();
    TypedJson.Misfit misfit = null;
    for (Descriptor type : messages) {
      try {
        DynamicMessage message = ProtobufJson.fromText(type, text, defaults);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(prefixed ? marks.of(type) : new byte[0]);
        bytes.writeBytes(message.toByteArray());
        bySize
            .computeIfAbsent(type.getFields().size(), unused -> new ArrayList<>())
            .add(new Body(type.getFullName(), Key.of(bytes.toByteArray())));
      } catch (TypedJson.Misfit e) {
        misfit = misfit == null || type.getName().endsWith("Key") ? e : misfit;
      }
    }
    if (bySize.isEmpty()) {
      throw TypedJson.refusal(
          text, format(), requireNonNull(misfit), "give it as JSON with the message's field names");
    }
    return bySize.firstEntry().getValue();
  }

  private Object writeReplace() {
    return source;
  }

  private void addMessages(Descriptor message) {
    if (!message.getOptions().getMapEntry()) {
      messages.add(message);
      message.getNestedTypes().forEach(this::addMessages);
    }
  }

  private @Nullable DynamicMessage parse(byte[] array, int offset, int length, boolean prefixed) {
    if (length > LARGEST) {
      return null;
    }
    if (prefixed) {
      return parse(null, array, offset, length);
    }
    // The indexes are in a header. Almost any bytes parse as unknown fields, so none may be left.
    return messages.stream()
        .map(type -> parse(type, array, offset, length))
        .filter(message -> message != null && message.getUnknownFields().asMap().isEmpty())
        .min(
            Comparator.comparingInt(
                message -> requireNonNull(message).getDescriptorForType().getFields().size()))
        .orElse(null);
  }

  private @Nullable DynamicMessage parse(
      @Nullable Descriptor known, byte[] array, int offset, int length) {
    CodedInputStream in = CodedInputStream.newInstance(array, offset, length);
    in.setRecursionLimit(DEEPEST);
    try {
      DynamicMessage message = DynamicMessage.parseFrom(known == null ? marks.read(in) : known, in);
      return in.getLastTag() == 0 ? message : null;
    } catch (IOException | IndexOutOfBoundsException damaged) {
      return null;
    }
  }

  private static void addLeaves(
      String path, Descriptor type, Set<Descriptor> open, Map<String, Field> leaves) {
    open.add(type);
    for (FieldDescriptor field : type.getFields()) {
      String name = TypedJson.child(path, field.getName());
      boolean isMessage =
          field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && !field.isRepeated();
      if (isMessage
          && !open.contains(field.getMessageType())
          && open.size() < DEEPEST
          && leaves.size() < MOST_LEAVES) {
        addLeaves(name, field.getMessageType(), open, leaves);
      } else {
        JsonNode unset =
            field.hasPresence()
                ? null
                : ProtobufJson.toJson(
                    field, DynamicMessage.getDefaultInstance(type).getField(field));
        leaves.put(
            name,
            new Field(
                field.getType() + " " + field.getNumber(),
                unset == null ? null : TypedJson.text(unset)));
      }
    }
    open.remove(type);
  }
}
