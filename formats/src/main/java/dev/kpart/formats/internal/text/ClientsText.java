package dev.kpart.formats.internal.text;

import dev.kpart.Client;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.locate.ClientTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints the client table. */
public final class ClientsText {

  private ClientsText() {}

  /** Prints the clients under their schemes, each with the line that makes it agree with Java. */
  public static void overview(ClientTable table, Page page) {
    List<@Nullable Scheme> schemes = new ArrayList<>(Schemes.all());
    schemes.add(null);
    for (Scheme scheme : schemes) {
      List<Client> clients =
          table.clients().stream().filter(c -> Objects.equals(c.scheme(), scheme)).toList();
      page.labelled(
          scheme == null ? "no scheme" : scheme.name(),
          scheme == null
              ? "(the key is ignored, or only a part of it is hashed)"
              : "(" + scheme.usedBy() + ")");
      if (Schemes.MURMUR2.equals(scheme)) {
        page.indented(2, clients.stream().map(Client::name).collect(Collectors.joining(", ")));
      } else {
        page.table(
            "ll",
            clients.stream().map(c -> List.of(c.name(), Objects.toString(c.fix(), ""))).toList());
      }
    }
    page.blank()
        .text(
            "Beside each name is the change that makes it agree with Java. Names work with"
                + " --scheme. 'kpart clients NAME' shows versions, settings and evidence.");
  }

  public static void details(ClientTable table, Page page) {
    for (Client client : table.clients()) {
      page.labelled(
          client.name() + ":", client.library() + " " + client.version() + ", " + client.setting());
      page.table(
          "ll",
          List.of(
              List.of(
                  "scheme",
                  Objects.toString(client.scheme(), "none: the key's bytes are not hashed")),
              List.of("null key", client.nullKey()),
              List.of("agree with Java", Objects.toString(client.fix(), "it already does")),
              List.of("evidence", evidence(client))));
      if (client.note() != null) {
        page.indented(2, client.note());
      }
    }
  }

  private static String evidence(Client client) {
    return switch (client.evidence()) {
      case "broker" -> "run, and read back from a broker";
      case "run" -> "run";
      default -> "read from its source, not run";
    };
  }
}
