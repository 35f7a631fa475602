package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kpart.codecs.internal.schemas.ProtobufSchema;
import dev.kpart.formats.internal.keys.SchemaKeys;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.KeySchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the file that --key-schema names, and the .proto files that it imports. */
final class SchemaFiles {
  private static final int LARGEST = 1 << 20;

  private SchemaFiles() {}

  static SchemaKeys read(KeySchema.Format format, Path file, @Nullable Integer schemaId) {
    String text = text(file);
    Map<String, String> imports = new HashMap<>();
    if (format == KeySchema.Format.PROTOBUF) {
      addImports(file.toAbsolutePath(), text, imports);
    }
    return SchemaKeys.parse(format, text, imports, schemaId);
  }

  /** An import is named from a root, which is the file's own folder or one above it. */
  private static void addImports(Path file, String text, Map<String, String> imports) {
    for (String name : ProtobufSchema.importsOf(text)) {
      for (Path root = file.getParent();
          root != null && !imports.containsKey(name);
          root = root.getParent()) {
        if (name.endsWith(".proto") && Files.isRegularFile(root.resolve(name))) {
          imports.put(name, text(root.resolve(name)));
          addImports(file, requireNonNull(imports.get(name)), imports);
        }
      }
    }
  }

  private static String text(Path file) {
    try (InputStream in = InputOptions.open(file)) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new BadInputException(
            file + " is over 1 MB, too large for a key's schema; check --key-schema.");
      }
      return new String(bytes, UTF_8).replace("\ufeff", "");
    } catch (IOException e) {
      throw InputOptions.unreadable(file, e);
    }
  }
}
