package dev.kpart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The table from client library, version and setting to scheme. */
public final class Clients {
  private static final List<Client> ALL = load();

  private Clients() {}

  /** Returns every row. */
  public static List<Client> all() {
    return ALL;
  }

  /** Returns the rows whose name, library or scheme contains the text, in any letter case. */
  public static List<Client> matching(String text) {
    String wanted = text.toLowerCase(Locale.ROOT);
    return ALL.stream()
        .filter(
            c ->
                (c.name() + "\n" + c.library() + "\n" + Objects.toString(c.scheme(), ""))
                    .toLowerCase(Locale.ROOT)
                    .contains(wanted))
        .toList();
  }

  private static List<Client> load() {
    try (InputStream table = requireNonNull(Clients.class.getResourceAsStream("clients.txt"))) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(Clients::parse)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Client parse(String line) {
    String[] cell = line.split(" \\| ", -1);
    Scheme scheme = cell[4].equals("-") ? null : Schemes.named(cell[4]);
    return new Client(
        cell[0],
        cell[1],
        cell[2],
        cell[3],
        scheme,
        cell[5],
        cell[6].equals("-") ? null : cell[6],
        cell[7],
        cell.length > 8 ? cell[8] : null);
  }
}
