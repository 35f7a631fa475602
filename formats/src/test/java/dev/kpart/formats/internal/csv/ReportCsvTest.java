package dev.kpart.formats.internal.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReportCsvTest {
  private static final Map<Class<?>, Object> SAMPLES =
      Map.of(
          String.class,
          "x",
          Object.class,
          "x",
          Key.class,
          Key.of("k"),
          Scheme.class,
          Schemes.CRC32,
          Map.class,
          Map.of());

  static Stream<Method> tables() {
    return Stream.of(ReportCsv.class.getMethods())
        .filter(method -> method.getName().equals("write"));
  }

  /** A column that names no component would otherwise show only once a report has a row. */
  @ParameterizedTest
  @MethodSource("tables")
  void everyRowHasACellForEachColumn(Method table) throws ReflectiveOperationException {
    StringWriter out = new StringWriter();
    table.invoke(null, sample(table.getParameterTypes()[0]), out);

    List<Integer> cells =
        out.toString()
            .lines()
            .map(line -> line.replaceAll("\"[^\"]*\"", "").split(",", -1).length)
            .toList();
    assertThat(cells).hasSizeGreaterThan(1).containsOnly(cells.get(0));
  }

  /** Every list has two items. */
  private static Object sample(Type type) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      Type item = generic.getActualTypeArguments()[0];
      return generic.getRawType() == List.class
          ? Collections.nCopies(2, sample(item))
          : sample(generic.getRawType());
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      List<Object> values = new ArrayList<>();
      for (RecordComponent component : plain.getRecordComponents()) {
        values.add(sample(component.getGenericType()));
      }
      Class<?>[] types =
          Stream.of(plain.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      return plain.getConstructor(types).newInstance(values.toArray());
    }
    if (plain == Integer.class || plain == int.class) {
      return 0;
    }
    return plain.isEnum()
        ? plain.getEnumConstants()[0]
        : plain.isPrimitive() ? Array.get(Array.newInstance(plain, 1), 0) : SAMPLES.get(plain);
  }
}
