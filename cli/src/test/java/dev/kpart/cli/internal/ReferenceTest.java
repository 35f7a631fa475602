package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.row;
import static dev.kpart.cli.internal.Manual.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Clients;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.formats.internal.metrics.Metric;
import dev.kpart.internal.hash.Recipe;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds docs/reference to the code. Each page is prose around marked parts, and with
 * -Dkpart.generate this test first writes those parts again.
 */
class ReferenceTest {
  static Stream<Arguments> parts() {
    return Stream.of(
        part("commands.md", "commands", FlagReference.text()),
        part("json.md", "fields", FieldReference.text()),
        part("findings.md", "codes", FindingCodes.text()),
        part("metrics.md", "metrics", metrics()),
        part("clients.md", "clients", clients()),
        part("clients.md", "schemes", schemes()),
        part("clients.md", "agreement", agreement()));
  }

  @ParameterizedTest
  @MethodSource("parts")
  void theReferenceIsCurrent(String page, String part, String generated) throws IOException {
    Path file = Programs.root().resolve("docs/reference").resolve(page);
    String text = Manual.read(file);
    String mark = "<!-- ReferenceTest generates the " + part + " from the code. -->\n";
    assertThat(text).contains(mark);
    int start = text.indexOf(mark) + mark.length();
    String current =
        text.substring(0, start)
            + "\n"
            + generated.strip()
            + "\n\n"
            + text.substring(text.indexOf("<!-- end -->", start));
    if (System.getProperty("kpart.generate") != null) {
      Files.writeString(file, current);
    }

    assertThat(Manual.read(file).lines())
        .as("%s; -Dkpart.generate writes it again", page)
        .containsExactlyElementsOf(current.lines().toList());
  }

  private static Arguments part(String page, String part, String generated) {
    return Arguments.of(page, part, Named.of("as generated", generated));
  }

  private static String metrics() {
    return table(
        "Metric, Labels, Meaning",
        Stream.of(Metric.values())
            .map(m -> row("`" + m.fullName() + "`", Manual.codes(m.labels()), m.help())));
  }

  private static String clients() {
    return table(
        "Name, Client, Setting, Scheme, Null key, To agree with Java, Evidence, Note",
        Clients.all().stream()
            .map(
                client ->
                    row(
                        "`" + client.name() + "`",
                        client.library() + " " + client.version(),
                        client.setting(),
                        client.scheme() == null ? "none" : "`" + client.scheme() + "`",
                        client.nullKey(),
                        Objects.toString(client.fix(), ""),
                        client.evidence(),
                        Objects.toString(client.note(), ""))));
  }

  private static String schemes() {
    return table(
        "Scheme, Hash, What is divided by the count, Used by",
        Recipe.LISTED.stream()
            .map(
                s ->
                    row(
                        "`" + s.name() + "`",
                        s.hash().title(),
                        s.reduction().title(),
                        s.usedBy())));
  }

  private static String agreement() {
    SplittableRandom random = new SplittableRandom(1);
    List<byte[]> keys =
        Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()))
            .map(id -> Key.of(id.toString()).bytes())
            .limit(50_000)
            .toList();
    List<Integer> counts = List.of(2, 3, 8, 12, 16, 100);
    return table(
        counts.stream().map(String::valueOf).collect(joining(", ", "One, The other, ", "")),
        Stream.of(
                "murmur2 crc32",
                "murmur2 fnv1a-abs",
                "murmur2 kafkajs-legacy",
                "murmur2 murmur2-unsigned",
                "murmur2 murmur2-abs",
                "murmur2 murmur2-signed-tail",
                "fnv1a-abs fnv1a-mask",
                "fnv1a-mask fnv1a-unsigned")
            .map(pair -> Stream.of(pair.split(" ")).map(Schemes::named).toList())
            .map(
                pair ->
                    row(
                        Stream.concat(
                                pair.stream().map(scheme -> "`" + scheme + "`"),
                                counts.stream().map(n -> "" + percentAlike(pair, n, keys)))
                            .toArray(String[]::new))));
  }

  private static long percentAlike(List<Scheme> pair, int n, List<byte[]> keys) {
    long alike =
        keys.stream()
            .filter(k -> pair.get(0).partition(k, n) == pair.get(1).partition(k, n))
            .count();
    return Math.round(100.0 * alike / keys.size());
  }
}
