package dev.kpart.internal.keys;

import java.util.List;
import java.util.TreeMap;

/** Just enough JSON: a string, or a flat object that may be the payload of an envelope. */
public enum FlatJson implements JsonKeys {
  KEYS;

  @Override
  public Parsed parse(String text) {
    if (!text.strip().matches("\".*\"|\\{\".*}")) {
      return null;
    }
    String compact = text.replace(" ", "").replaceAll("^\\{\"payload\":(.*)}$", "$1");
    List<String> members = List.of(compact.substring(1, compact.length() - 1).split(",", -1));
    TreeMap<String, String> fields = new TreeMap<>();
    if (compact.startsWith("{")) {
      members.stream()
          .map(member -> member.split("\":", 2))
          .forEach(member -> fields.put(member[0].substring(1), member[1]));
    }
    return new Parsed(
        String.join(",", members.stream().sorted().toList()),
        compact,
        text.contains("payload") ? new Envelope("{}", null) : null,
        fields,
        fields);
  }
}
