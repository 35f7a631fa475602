package dev.kpart.internal.keys;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What differs between the schemas of two decoded keys. Fields are named by their dotted paths.
 *
 * @param moved whether the message has another place in its .proto file, which the prefix records
 */
public record SchemaChange(
    List<String> added,
    List<String> removed,
    List<String> retyped,
    boolean reordered,
    boolean moved) {
  public static SchemaChange between(
      KeySchema before, @Nullable String typeBefore, KeySchema after, @Nullable String typeAfter) {
    Map<String, KeySchema.Field> old = before.fields(typeBefore);
    Map<String, KeySchema.Field> now = after.fields(typeAfter);
    List<String> kept = old.keySet().stream().filter(now::containsKey).toList();
    return new SchemaChange(
        now.keySet().stream().filter(path -> !old.containsKey(path)).toList(),
        old.keySet().stream().filter(path -> !now.containsKey(path)).toList(),
        kept.stream()
            .filter(
                path ->
                    !requireNonNull(old.get(path))
                        .type()
                        .equals(requireNonNull(now.get(path)).type()))
            .toList(),
        !kept.equals(now.keySet().stream().filter(old::containsKey).toList()),
        before.format() == KeySchema.Format.PROTOBUF
            && typeBefore != null
            && typeAfter != null
            && before.types().indexOf(typeBefore) != after.types().indexOf(typeAfter));
  }
}
