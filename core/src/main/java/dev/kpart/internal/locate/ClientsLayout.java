package dev.kpart.internal.locate;

import dev.kpart.Client;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays out the client table. */
public final class ClientsLayout {

  private ClientsLayout() {}

  /** Lays out the clients under their schemes, each with the line that makes it agree with Java. */
  public static Layout overview(ClientsReport table) {
    Layout out = new Layout();
    List<@Nullable Scheme> schemes = new ArrayList<>(Schemes.all());
    schemes.add(null);
    for (Scheme scheme : schemes) {
      List<Client> clients =
          table.clients().stream().filter(c -> Objects.equals(c.scheme(), scheme)).toList();
      out.labelled(
          scheme == null ? "no scheme" : scheme.name(),
          scheme == null
              ? "(the key is ignored, or only a part of it is hashed)"
              : "(" + scheme.usedBy() + ")");
      if (Schemes.MURMUR2.equals(scheme)) {
        out.indented(2, clients.stream().map(Client::name).collect(Collectors.joining(", ")));
      } else {
        out.table(
            "ll",
            clients.stream().map(c -> List.of(c.name(), Objects.toString(c.fix(), ""))).toList());
      }
    }
    out.blank()
        .text(
            Prose.of(
                "Beside each name is the change that makes it agree with Java. Names work with %s."
                    + " 'kpart clients NAME' shows versions, settings and evidence.",
                Flag.SCHEME));
    return out;
  }

  public static Layout details(ClientsReport table) {
    Layout out = new Layout();
    for (Client client : table.clients()) {
      out.labelled(
          client.name() + ":", client.library() + " " + client.version() + ", " + client.setting());
      out.table(
          "ll",
          List.of(
              List.of(
                  "scheme",
                  Objects.toString(client.scheme(), "none: the key's bytes are not hashed")),
              List.of("null key", client.nullKey()),
              List.of("agree with Java", Objects.toString(client.fix(), "it already does")),
              List.of("evidence", evidence(client))));
      if (client.note() != null) {
        out.indented(2, client.note());
      }
    }
    return out;
  }

  private static String evidence(Client client) {
    return switch (client.evidence()) {
      case "broker" -> "run, and read back from a broker";
      case "run" -> "run";
      default -> "read from its source, not run";
    };
  }
}
