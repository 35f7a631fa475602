package dev.kpart.codecs.internal.schemas;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.kpart.internal.keys.KeySchema;
import dev.kpart.internal.keys.SchemaId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What stands between a schema id and the fields, to say which of a file's messages they are.
 * Confluent writes a path of indexes, Glue a place in the order of names, and Apicurio the name.
 */
final class MessageMarks {
  private final FileDescriptor file;
  private final SchemaId.Kind prefix;
  private final List<Descriptor> byName;

  MessageMarks(FileDescriptor file, SchemaId.Kind prefix) {
    this.file = file;
    this.prefix = prefix;
    byName =
        withNested(file.getMessageTypes())
            .sorted(Comparator.comparing(Descriptor::getFullName))
            .toList();
  }

  /** Throws IOException or IndexOutOfBoundsException if the bytes name no message. */
  Descriptor read(CodedInputStream in) throws IOException {
    return switch (prefix) {
      case GLUE -> byName.get(in.readUInt32());
      case APICURIO -> {
        CodedInputStream reference = in.readBytes().newCodedInput();
        reference.readTag();
        String name = reference.readString();
        yield byName.stream()
            .filter(type -> type.getName().equals(name))
            .findFirst()
            .orElseThrow(IOException::new);
      }
      case CONFLUENT, GUID -> readIndexes(in);
    };
  }

  byte[] of(Descriptor type) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      switch (prefix) {
        case GLUE -> out.writeUInt32NoTag(byName.indexOf(type));
        case APICURIO -> {
          out.writeUInt32NoTag(CodedOutputStream.computeStringSize(1, type.getName()));
          out.writeString(1, type.getName());
        }
        case CONFLUENT, GUID -> writeIndexes(type, out);
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static Stream<Descriptor> withNested(List<Descriptor> types) {
    return types.stream()
        .flatMap(type -> Stream.concat(Stream.of(type), withNested(type.getNestedTypes())));
  }

  /** Confluent's serializers do not count the entry types of maps. */
  private Descriptor readIndexes(CodedInputStream in) throws IOException {
    int count = in.readSInt32();
    Objects.checkIndex(count, KeySchema.DEEPEST);
    Descriptor type = file.getMessageTypes().get(count == 0 ? 0 : in.readSInt32());
    for (int i = 1; i < count; i++) {
      type = declaredIn(type).get(in.readSInt32());
    }
    return type;
  }

  private static List<Descriptor> declaredIn(Descriptor type) {
    return type.getNestedTypes().stream()
        .filter(nested -> !nested.getOptions().getMapEntry())
        .toList();
  }

  private static void writeIndexes(Descriptor type, CodedOutputStream out) throws IOException {
    List<Integer> path = new ArrayList<>();
    for (Descriptor at = type; at != null; at = at.getContainingType()) {
      path.add(
          0,
          at.getContainingType() == null
              ? at.getIndex()
              : declaredIn(at.getContainingType()).indexOf(at));
    }
    // The first message of a file is written as an empty list.
    List<Integer> written = path.equals(List.of(0)) ? List.of() : path;
    out.writeSInt32NoTag(written.size());
    for (int index : written) {
      out.writeSInt32NoTag(index);
    }
  }
}
