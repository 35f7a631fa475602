package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.row;
import static dev.kpart.cli.internal.Manual.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Words;
import dev.kpart.testkit.internal.Programs;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every JSON field as Markdown. A report is a record, and its Javadoc gives the meanings. */
final class FieldReference {
  /** These need no {@code @param} where they mean just this. */
  private static final Map<String, String> USUAL =
      Map.of(
          "topic", "the topic's name",
          "partition", "the partition's number",
          "offset", "the offset on that partition",
          "group", "the group's id",
          "key", "the key",
          "owner", "the team that a policy names",
          "verdict", "the answer in one word",
          "summary", "the result as a sentence",
          "findings", "what was found, and what to do");

  private final Map<Class<?>, String> listedAt = new HashMap<>();
  private final List<String> unexplained = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();

  private FieldReference() {}

  static String text() {
    FieldReference reference = new FieldReference();
    reference.section("Every report from a cluster", ClusterStamp.class);
    reference.section("A finding", Finding.class);
    ReportFields.REPORTS.forEach(
        report -> reference.section("kpart " + report.commandLine(), report.type()));
    assertThat(reference.unexplained).as("fields without a @param in the Javadoc").isEmpty();
    return reference.text + "## kpart locate\n\n" + locate();
  }

  /** It streams its fields without a record, and lists them in its own Javadoc. */
  private static String locate() {
    String javadoc =
        javadoc("formats", "dev.kpart.formats.internal.json.LocationJson", "class LocationJson");
    return table(
        "Field, Meaning",
        Pattern.compile("<dt>(.*?)<dd>([^<]*)")
            .matcher(javadoc)
            .results()
            .map(field -> row(field.group(1).strip(), sentence(field.group(2)))));
  }

  private void section(String title, Class<?> report) {
    text.append("## " + title + "\n\n")
        .append(table("Field, Type, Meaning", rows(title, "", report).stream()))
        .append('\n');
  }

  private List<String> rows(String title, String prefix, Class<?> record) {
    listedAt.put(
        record,
        (prefix.isEmpty() ? "" : "`" + prefix.substring(0, prefix.length() - 1) + "` in ")
            + "[%s](#%s)".formatted(title.toLowerCase(Locale.ROOT), Manual.anchor(title)));
    Map<String, Set<String>> types = new HashMap<>();
    ReportFields.collect("", record, types);
    List<String> rows = new ArrayList<>();
    for (RecordComponent field : record.getRecordComponents()) {
      if (record == Finding.class && field.getName().equals("steps")) {
        continue;
      }
      boolean isList = types.containsKey(field.getName() + "[]");
      String name = field.getName() + (isList ? "[]" : "");
      Class<?> element = element(field.getGenericType());
      boolean nested = element != Key.class && types.get(name).contains("object");
      String meaning = meaning(field);
      if (element.isEnum()) {
        List<String> values =
            Stream.of(element.getEnumConstants()).map(c -> Words.of((Enum<?>) c)).toList();
        meaning += " One of " + Manual.codes(values) + ".";
      } else if (listedAt.containsKey(element)) {
        meaning += " Its fields are those of " + listedAt.get(element) + ".";
      }
      String type = String.join(" or ", types.get(name));
      rows.add(
          row(
              "`" + prefix + name + "`",
              element == Key.class ? type.replaceFirst("string|object", "key") : type,
              meaning));
      if (nested && element.isRecord() && !listedAt.containsKey(element)) {
        rows.addAll(rows(title, prefix + name + ".", element));
      }
    }
    return rows;
  }

  private String meaning(RecordComponent field) {
    Class<?> record = field.getDeclaringRecord();
    String javadoc =
        javadoc("core", record.getNestHost().getName(), "record " + record.getSimpleName() + "(");
    String meaning =
        Manual.matches("@param " + field.getName() + " ([^@]*)", javadoc).stream()
            .findFirst()
            .orElse(USUAL.get(field.getName()));
    if (meaning == null) {
      unexplained.add(record.getName() + "#" + field.getName());
      return "";
    }
    return sentence(meaning);
  }

  private static Class<?> element(Type type) {
    return type instanceof ParameterizedType generic
        ? element(generic.getActualTypeArguments()[0])
        : (Class<?>) type;
  }

  /** The comment just above a declaration, as one line of Markdown. */
  private static String javadoc(String module, String className, String declaration) {
    String source =
        Manual.read(
            Programs.root()
                .resolve(module + "/src/main/java/" + className.replace('.', '/') + ".java"));
    String before = source.substring(0, source.indexOf(declaration));
    int end = before.lastIndexOf("*/");
    return end < 0 || before.substring(end).matches("(?s).*[;{].*")
        ? ""
        : before
            .substring(before.lastIndexOf("/**"), end)
            .replaceAll("\\s*\n\\s*(\\* *)?", " ")
            .replaceAll("\\{@(?:code|link) ([^}]*)}", "`$1`");
  }

  private static String sentence(String phrase) {
    String words = phrase.strip();
    return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1) + ".";
  }
}
