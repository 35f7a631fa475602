package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.KeyVisitor;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;

/**
 * What reading an input gave.
 *
 * @param keys each key's records by partition
 */
record Read(Source source, Map<Key, Map<Integer, Long>> keys, long nullKeys) {
  static final TableOptions ONE_THREAD = TableOptions.defaults(JacksonKeys.INSTANCE).withThreads(1);

  static Read of(String text) {
    return of("input", text);
  }

  static Read of(String name, String text) {
    return of(name, text, ReadOptions.DEFAULTS);
  }

  static Read of(String name, String text, ReadOptions options) {
    return of(input(name, text.getBytes(UTF_8), options));
  }

  static Read of(Input input) {
    return of(input.table(null, ONE_THREAD));
  }

  static Read of(KeyTable sealed) {
    Map<Key, Map<Integer, Long>> keys = new TreeMap<>();
    long[] nullKeys = {0};
    try (KeyTable table = sealed) {
      table.visit(
          new KeyVisitor() {
            @Override
            public void add(KeyRows key) {
              Map<Integer, Long> records = new TreeMap<>();
              for (int row = 0; row < key.size(); row++) {
                records.put(key.partition(row), key.records(row));
              }
              keys.put(key.key(), records);
            }

            @Override
            public void addUnkeyed(KeyRows rows) {
              nullKeys[0] = rows.totalRecords();
            }
          });
      return new Read(table.source(), keys, nullKeys[0]);
    }
  }

  static Input input(String name, byte[] bytes, ReadOptions options) {
    return new Input(new ByteArrayInputStream(bytes), name, options);
  }

  static Input input(byte[] bytes) {
    return input("input", bytes, ReadOptions.DEFAULTS);
  }

  static Path dumps() {
    return Path.of(System.getProperty("kpart.root"), "testdata", "dumps");
  }

  static byte[] dump(String file) {
    try {
      return Files.readAllBytes(dumps().resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] export(String file) {
    return dump("../exports/" + file);
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  long records() {
    return nullKeys
        + keys.values().stream().flatMap(rows -> rows.values().stream()).mapToLong(n -> n).sum();
  }

  long splitKeys() {
    return keys.values().stream().filter(rows -> rows.size() > 1).count();
  }

  List<String> texts() {
    return keys.keySet().stream().map(Key::text).toList();
  }

  Map<Integer, Long> rows(String key) {
    return keys.getOrDefault(Key.of(key), Map.of());
  }

  List<String> codes() {
    return source.notes().stream().map(Finding::code).toList();
  }

  String notes() {
    return source.notes().toString();
  }
}
