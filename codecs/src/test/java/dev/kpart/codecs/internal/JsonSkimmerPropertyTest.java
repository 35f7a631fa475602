package dev.kpart.codecs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.Key;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonSkimmerPropertyTest {
  private static final List<String> NAMES = List.of("a", "v", "vv", "0", "\\u0076", "\u00e9");
  private static final List<String> SCALARS =
      List.of(
          "7",
          "0",
          "120",
          "-3",
          "1.5",
          "2e3",
          "null",
          "true",
          "\"x\"",
          "\"\"",
          "\"},\\\"v\\\":9,\"",
          "\"\\\\\"",
          "\"\u00e9\"");

  @Test
  void whatItFindsIsWhatJacksonFinds() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    ObjectMapper jackson = new ObjectMapper();
    int found = 0;
    for (int i = 0; i < 40_000; i++) {
      String json = value(random, 0);
      byte[] padded = ("{{" + json + "1,").getBytes(UTF_8);
      JsonPointer pointer = JsonPointer.compile(random.nextBoolean() ? "/v" : "/a/v");
      Key skimmed = new JsonSkimmer(pointer).find(padded, 2, padded.length - 2);
      if (skimmed != null) {
        found++;
        assertThat(skimmed.text()).as(json).isEqualTo(jackson.readTree(json).at(pointer).asText());
      }
    }
    assertThat(found).isGreaterThan(300);
  }

  private static String value(SplittableRandom random, int depth) {
    int kind = depth > 2 ? 9 : random.nextInt(depth == 0 ? 4 : 9);
    String space = List.of("", "", "", " ", "\t").get(random.nextInt(5));
    if (kind > 3) {
      return space + SCALARS.get(random.nextInt(SCALARS.size()));
    }
    Stream<String> names = random.ints(random.nextInt(5), 0, NAMES.size()).mapToObj(NAMES::get);
    Set<String> used = new HashSet<>();
    return names.filter(name -> used.add(name.startsWith("\\") ? "v" : name)).toList().stream()
        .map(
            name ->
                (kind == 0 ? "" : space + '"' + name + '"' + space + ":")
                    + value(random, depth + 1))
        .collect(Collectors.joining(",", kind == 0 ? "[" : "{", kind == 0 ? "]" : "}"));
  }
}
