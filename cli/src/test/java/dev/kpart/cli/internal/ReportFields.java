package dev.kpart.cli.internal;

import dev.kpart.Key;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON fields that a report's record declares, also those that only a rare state prints. */
final class ReportFields {
  private ReportFields() {}

  /** Notes the types of each field under its path, which starts with the prefix. */
  static void collect(String prefix, Class<?> report, Map<String, Set<String>> types) {
    for (RecordComponent component : report.getRecordComponents()) {
      collect(prefix + component.getName(), component.getAnnotatedType(), types);
    }
  }

  private static void collect(String path, AnnotatedType type, Map<String, Set<String>> types) {
    Class<?> raw =
        (Class<?>)
            (type.getType() instanceof ParameterizedType generic
                ? generic.getRawType()
                : type.getType());
    boolean nullable = type.isAnnotationPresent(Nullable.class);
    if (raw == Key.class && path.endsWith("[]")) {
      note(path, "object", nullable, types);
      collect(path + ".key", type, types);
    } else if (raw == Key.class) {
      note(path, "string", nullable, types);
      note(path + "Hex", "string", false, types);
    } else if (raw.isRecord() && raw != Prose.class && !NextStep.class.isAssignableFrom(raw)) {
      note(path, "object", nullable, types);
      collect(path + ".", raw, types);
    } else if (type instanceof AnnotatedParameterizedType generic) {
      boolean isArray = Collection.class.isAssignableFrom(raw);
      note(path, isArray ? "array" : "object", nullable, types);
      collect(
          path + (isArray ? "[]" : ".*"),
          generic.getAnnotatedActualTypeArguments()[isArray ? 0 : 1],
          types);
    } else {
      String scalar =
          switch (raw.getSimpleName()) {
            case "int", "long", "short", "Integer", "Long" -> "integer";
            case "double", "Double" -> "number";
            case "boolean", "Boolean" -> "boolean";
            default -> "string";
          };
      note(path, scalar, nullable, types);
    }
  }

  private static void note(
      String path, String type, boolean nullable, Map<String, Set<String>> types) {
    Set<String> seen = types.computeIfAbsent(path, unused -> new LinkedHashSet<>());
    seen.add(type);
    if (nullable) {
      seen.add("null");
    }
  }
}
