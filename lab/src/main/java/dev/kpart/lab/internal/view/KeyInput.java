package dev.kpart.lab.internal.view;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.formats.internal.keys.KeyEncoder;
import dev.kpart.formats.internal.keys.SchemaKeys;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.KeyTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the typed keys as the command would, and remembers how each was typed. */
final class KeyInput {
  static final String AVRO = "avro";

  private static final String STRING = Words.of(KeyType.STRING);
  private static final int MOST_REMEMBERED = 200_000;
  private static final Pattern ENDS_IN_A_NUMBER = Pattern.compile("[,;\\t] ?\"?\\d+\"? *$");

  private final Form form;
  private final String type;
  private final boolean weighted;
  private final @Nullable Integer schemaId;
  private final Map<Key, Key> typed = new ConcurrentHashMap<>();

  KeyInput(Form form) {
    this.form = form;
    type = form.text("type", STRING);
    weighted = form.isSet("weights");
    schemaId = type.equals(AVRO) ? form.optionalInteger("schemaId", 1, Integer.MAX_VALUE) : null;
  }

  KeyTable read(int partitions) {
    ReadOptions options =
        weighted
            ? ReadOptions.DEFAULTS.withFormat(InputFormat.CSV).withColumns(List.of("1"), "2", null)
            : ReadOptions.DEFAULTS.withFormat(InputFormat.KEYS);
    KeyEncoder encoder = type.equals(STRING) ? null : remembering(encoder());
    return form.table("keys", "the list", options.withEncoder(encoder), partitions);
  }

  /** Returns the key as it was typed: 42, and not the eight bytes of a long. */
  Key label(Key key) {
    return typed.getOrDefault(key, key);
  }

  /** Returns what to say of how the list was read, judging by some of its keys. */
  List<String> notes(KeyTable table, List<Key> sample) {
    List<String> notes = new ArrayList<>();
    table.source().notes().forEach(note -> notes.add(KeysView.drawer(form).message(note)));
    // A header, or a line that lost its number, must not hide that the others have one.
    long numbered =
        sample.stream().filter(key -> ENDS_IN_A_NUMBER.matcher(label(key).text()).find()).count();
    if (!weighted && numbered > 0 && 2 * numbered >= sample.size()) {
      notes.add(
          "Each whole line is one key. If the numbers are weights, tick \"Lines are"
              + " key,records\".");
    }
    return notes;
  }

  /** Returns a command that reads the same input. */
  static NextStep.RunCommand command(String name, Form form) {
    String type = form.text("type", STRING);
    NextStep.RunCommand run = NextStep.run(name);
    return (form.isSet("weights")
            ? run.with(Flag.INPUT, "keys.csv")
                .with(Flag.INPUT_FORMAT, "csv")
                .with(Flag.KEY_COLUMN, 1)
                .with(Flag.WEIGHT_COLUMN, 2)
            : run.with(Flag.INPUT, "keys.txt").with(Flag.INPUT_FORMAT, "keys"))
        .withAny(Flag.KEY_TYPE, type.equals(STRING) ? null : type)
        .withAny(Flag.KEY_SCHEMA, type.equals(AVRO) ? "key.avsc" : null)
        .withAny(Flag.SCHEMA_ID, type.equals(AVRO) ? form.digits("schemaId") : null);
  }

  private KeyEncoder encoder() {
    if (type.equals(AVRO)) {
      if (!form.isSet("schema")) {
        throw new BadEntry("schema", "Paste the key's Avro schema.");
      }
      return Form.blame("schema", () -> SchemaKeys.avro(form.text("schema"), schemaId));
    }
    return plainType(type)::encode;
  }

  static KeyType plainType(String name) {
    return Words.named(KeyType.values(), name)
        .orElseThrow(() -> new BadEntry("type", "Choose a key type from the list."));
  }

  private KeyEncoder remembering(KeyEncoder encoder) {
    return text -> {
      byte[] bytes = encoder.encode(text);
      if (typed.size() < MOST_REMEMBERED) {
        typed.putIfAbsent(Key.of(bytes), Key.of(text));
      }
      return bytes;
    };
  }
}
