package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Client;
import dev.kpart.Clients;
import dev.kpart.KeyType;
import dev.kpart.Schemes;
import dev.kpart.cluster.AssignmentSimulation;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the page's lists offer, taken from the same registries as the commands.
 *
 * @param options each list's entries, by the name in its data-choices attribute
 * @param mostBytes the largest body that the server takes
 * @param tooLarge what to say of a larger one
 */
public record Choices(
    Map<String, List<Element>> options, int mostBytes, String tooLarge, boolean hasCluster) {
  public static Choices all(boolean hasCluster) {
    Stream<String> keyTypes = Stream.of(KeyType.values()).map(Words::of);
    Stream<String> dumpFormats =
        Stream.of(InputFormat.values()).filter(format -> format != InputFormat.KEYS).map(Words::of);
    return new Choices(
        Map.of(
            "clients", clients(),
            "keyTypes", named(Stream.concat(keyTypes, Stream.of(KeyInput.AVRO))),
            "assignors", named(AssignmentSimulation.assignors().stream()),
            "formats", named(dumpFormats)),
        Form.MOST_BYTES,
        Form.TOO_LARGE,
        hasCluster);
  }

  private static List<Element> clients() {
    List<Client> hashing = Clients.all().stream().filter(c -> c.scheme() != null).toList();
    return List.of(
        group(
            "Clients with default settings",
            hashing.stream().filter(Choices::isDefault).map(Choices::option)),
        group(
            "Clients with other settings",
            hashing.stream().filter(c -> !isDefault(c)).map(Choices::option)),
        group("Schemes", named(Schemes.all().stream().map(Object::toString)).stream()));
  }

  private static boolean isDefault(Client client) {
    return client.setting().startsWith("default");
  }

  private static Element option(Client client) {
    return el("option", client.name() + " (" + client.scheme() + ")").with("value", client.name());
  }

  private static Element group(String label, Stream<Element> options) {
    return el("optgroup", options).with("label", label);
  }

  private static List<Element> named(Stream<String> names) {
    return names.map(name -> el("option", name)).toList();
  }
}
