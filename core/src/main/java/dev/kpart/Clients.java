package dev.kpart;

import dev.kpart.internal.hash.ClientTable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The table from client library, version and setting to scheme. */
public final class Clients {
  private static final List<Client> ALL = ClientTable.ROWS.stream().map(Clients::parse).toList();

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

  private static Client parse(String[] cell) {
    String name = cell[ClientTable.SCHEME];
    Scheme scheme = name.equals("-") ? null : Schemes.named(name);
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
