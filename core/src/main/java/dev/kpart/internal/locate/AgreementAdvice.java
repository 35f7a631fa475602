package dev.kpart.internal.locate;

import dev.kpart.Client;
import dev.kpart.Clients;
import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.SchemeAdvice;
import dev.kpart.internal.hash.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names the settings that make clients or schemes, compared side by side, place keys alike. */
public final class AgreementAdvice {
  private AgreementAdvice() {}

  /** Takes names that {@link Schemes#named} knows, and returns null if all are one scheme. */
  public static @Nullable Finding of(List<String> names) {
    List<Scheme> schemes = names.stream().map(Schemes::named).distinct().toList();
    if (schemes.size() < 2) {
      return null;
    }
    List<String> lines = new ArrayList<>();
    for (String name : names) {
      if (!Schemes.named(name).equals(Schemes.MURMUR2)) {
        lines.add(toJava(name));
      }
    }
    List<String> direct = new ArrayList<>();
    if (schemes.size() == 2) {
      names.forEach(name -> direct.addAll(toOther(name, schemes)));
    }
    return LocateCode.SCHEMES_DISAGREE.info(
        Words.list(names.stream().distinct().toList(), 6) + " do not place every key alike.",
        "To agree on Java's murmur2:\n"
            + lines.stream().distinct().collect(Collectors.joining("\n"))
            + direct.stream().distinct().map(line -> "\n" + line).collect(Collectors.joining())
            + "\nA producer that is changed moves its keys: let consumers catch up first.");
  }

  private static String toJava(String name) {
    Client client = client(name);
    return client == null
        ? SchemeAdvice.agreeWithJava(Schemes.named(name))
        : "On " + client.library() + " set\n  " + client.fix();
  }

  /** Returns the way for this one to take the other's scheme, where its library has one. */
  private static List<String> toOther(String name, List<Scheme> pair) {
    Scheme own = Schemes.named(name);
    Scheme wanted = pair.get(1 - pair.indexOf(own));
    Client client = client(name);
    String library = client != null ? client.library() : own.equals(Schemes.MURMUR2) ? "Java" : "";
    if (wanted.equals(Schemes.MURMUR2) || Recipe.of(wanted.name()).isMistake()) {
      return List.of();
    }
    if (library.equals("Java")) {
      return List.of("Or agree on " + wanted + ". " + SchemeAdvice.plugIn(wanted));
    }
    return Clients.all().stream()
        .filter(row -> row.library().equals(library) && wanted.equals(row.scheme()))
        .limit(1)
        .map(row -> "Or agree on %s. On %s use\n  %s".formatted(wanted, library, row.setting()))
        .toList();
  }

  private static @Nullable Client client(String name) {
    return Clients.all().stream()
        .filter(client -> client.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }
}
