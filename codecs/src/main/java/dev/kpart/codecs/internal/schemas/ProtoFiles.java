package dev.kpart.codecs.internal.schemas;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.ProtoType;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.kpart.internal.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes Protobuf's descriptors from a file and its imports. Wire parses the text. */
final class ProtoFiles {
  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
  private static final Set<String> NOT_SCALAR = Set.of("message", "enum", "group");

  private final Map<String, String> sources;
  private final Map<String, FileDescriptor> built = new HashMap<>();
  private final Set<String> open = new HashSet<>();

  private ProtoFiles(Map<String, String> sources) {
    this.sources = sources;
    Stream.of(
            AnyProto.getDescriptor(),
            DescriptorProtos.getDescriptor(),
            DurationProto.getDescriptor(),
            EmptyProto.getDescriptor(),
            FieldMaskProto.getDescriptor(),
            StructProto.getDescriptor(),
            TimestampProto.getDescriptor(),
            WrappersProto.getDescriptor())
        .forEach(known -> built.put(known.getName(), known));
  }

  /** The fields of a type from an import that is not given are shown as bytes. */
  static FileDescriptor build(String text, Map<String, String> imports) {
    return new ProtoFiles(imports).file("", text);
  }

  /** Takes .proto text, or a FileDescriptorProto in Base64, as some clients register it. */
  static FileDescriptorProto parse(String name, String text) {
    try {
      return BASE64.matcher(text.strip()).matches()
          ? FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip())).toBuilder()
              .setName(name)
              .build()
          : file(name, ProtoParser.Companion.parse(Location.get(name), text));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw notProtobuf(e);
    }
  }

  private FileDescriptor file(String name, String text) {
    FileDescriptorProto proto = parse(name.isEmpty() ? "key.proto" : name, text);
    open.add(name);
    List<FileDescriptor> imports = new ArrayList<>();
    for (String imported : proto.getDependencyList()) {
      String source = sources.get(imported);
      if (source != null && !built.containsKey(imported) && !open.contains(imported)) {
        built.put(imported, file(imported, source));
      }
      Optional.ofNullable(built.get(imported)).ifPresent(imports::add);
    }
    try {
      return FileDescriptor.buildFrom(
          proto,
          imports.toArray(FileDescriptor[]::new),
          imports.size() < proto.getDependencyCount());
    } catch (DescriptorValidationException | RuntimeException e) {
      throw notProtobuf(e);
    }
  }

  private static BadInputException notProtobuf(Throwable e) {
    return new BadInputException("not a Protobuf schema (" + TypedJson.cause(e) + ")", e);
  }

  private static FileDescriptorProto file(String name, ProtoFileElement parsed) {
    boolean proto3 = parsed.getSyntax() == Syntax.PROTO_3;
    FileDescriptorProto.Builder file =
        FileDescriptorProto.newBuilder()
            .setName(name)
            .setSyntax(proto3 ? "proto3" : "proto2")
            .setPackage(requireNonNullElse(parsed.getPackageName(), ""))
            .addAllDependency(parsed.getImports());
    for (String imported : parsed.getPublicImports()) {
      file.addPublicDependency(file.getDependencyCount()).addDependency(imported);
    }
    addTypes(parsed.getTypes(), proto3, file::addMessageType, file::addEnumType);
    return file.build();
  }

  private static void addTypes(
      List<TypeElement> types,
      boolean proto3,
      Consumer<DescriptorProto> messages,
      Consumer<EnumDescriptorProto> enums) {
    for (TypeElement type : types) {
      if (type instanceof MessageElement message) {
        messages.accept(message(message, proto3));
      } else if (type instanceof EnumElement constants) {
        EnumDescriptorProto.Builder result =
            EnumDescriptorProto.newBuilder().setName(constants.getName());
        constants
            .getConstants()
            .forEach(
                constant ->
                    result
                        .addValueBuilder()
                        .setName(constant.getName())
                        .setNumber(constant.getTag()));
        enums.accept(result.build());
      }
    }
  }

  private static DescriptorProto message(MessageElement parsed, boolean proto3) {
    DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
    addTypes(parsed.getNestedTypes(), proto3, message::addNestedType, message::addEnumType);
    for (FieldElement field : parsed.getFields()) {
      FieldDescriptorProto.Builder added = addField(message, field);
      if (proto3 && field.getLabel() == Field.Label.OPTIONAL) {
        added.setProto3Optional(true);
      }
    }
    for (OneOfElement choice : parsed.getOneOfs()) {
      choice
          .getFields()
          .forEach(field -> addField(message, field).setOneofIndex(message.getOneofDeclCount()));
      message.addOneofDeclBuilder().setName(choice.getName());
    }
    // As protoc does, an optional field gets a oneof of its own, after those that are declared.
    for (FieldDescriptorProto.Builder field : message.getFieldBuilderList()) {
      if (field.getProto3Optional()) {
        field.setOneofIndex(message.getOneofDeclCount());
        message.addOneofDeclBuilder().setName("_" + field.getName());
      }
    }
    return message.build();
  }

  private static FieldDescriptorProto.Builder addField(
      DescriptorProto.Builder message, FieldElement parsed) {
    ProtoType type = ProtoType.get(parsed.getType());
    FieldDescriptorProto.Builder field =
        typed(
            message.addFieldBuilder(),
            parsed.getName(),
            parsed.getTag(),
            type.isMap() ? parsed.getName() + "Entry" : parsed.getType());
    if (type.isMap()) {
      DescriptorProto.Builder entry = message.addNestedTypeBuilder().setName(field.getTypeName());
      entry.getOptionsBuilder().setMapEntry(true);
      typed(entry.addFieldBuilder(), "key", 1, String.valueOf(type.getKeyType()));
      typed(entry.addFieldBuilder(), "value", 2, String.valueOf(type.getValueType()));
    }
    if (type.isMap() || parsed.getLabel() == Field.Label.REPEATED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (parsed.getLabel() == Field.Label.REQUIRED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
    }
    if (parsed.getJsonName() != null) {
      field.setJsonName(parsed.getJsonName());
    }
    parsed.getOptions().stream()
        .filter(option -> option.getName().equals("packed"))
        .forEach(option -> field.getOptionsBuilder().setPacked(option.getValue().equals("true")));
    return field;
  }

  private static FieldDescriptorProto.Builder typed(
      FieldDescriptorProto.Builder field, String name, int number, String type) {
    field.setName(name).setNumber(number).setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return Stream.of(FieldDescriptorProto.Type.values())
        .filter(
            scalar ->
                scalar.name().toLowerCase(Locale.ROOT).equals("type_" + type)
                    && !NOT_SCALAR.contains(type))
        .findFirst()
        .map(field::setType)
        .orElseGet(() -> field.setTypeName(type));
  }
}
