package dev.kpart.formats.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.Schemes;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.policy.TopicRules;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyYamlTest {
  @Test
  void readsEveryFieldOfVersionOne() throws IOException {
    Policy policy =
        read(
            Files.readString(
                Path.of(System.getProperty("kpart.root"), "testdata/policies/version-1.yaml")));

    TopicRules orders = policy.of("orders");
    assertThat(
            List.of(
                orders.keyed(),
                orders.scheme(),
                orders.partitions(),
                orders.sequence().label(),
                orders.failOn(),
                orders.owner(),
                orders.line()))
        .isEqualTo(
            List.of(
                true,
                Schemes.MURMUR2,
                12,
                "value:/version",
                Set.of("hot-key", "skewed"),
                "team-payments",
                5));
    assertThat(policy.of("orders.dlq").orderIrrelevant()).isTrue();
    assertThat(policy.of("orders2")).isSameAs(TopicRules.NONE);
  }

  @Test
  void entriesCanShareRulesByAnAnchor() {
    Policy policy =
        read(
            "\ufeffversion: 1\r\ntopics:\r\n- &a {match: a, owner: x}\r\n- {<<: *a, match: b}\r\n");

    assertThat(policy.of("b").owner()).isEqualTo("x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "keyd: true | is unknown; the fields here are match, keyed",
        "keyed: maybe | expected true or false",
        "keyed: | a value is missing",
        "match: b | given twice",
        "scheme: jav | jav",
        "partitions: 0 | 0",
        "partitions: 012 | a whole number",
        "sequence: version | names no field",
        "order: irelevant | expected irrelevant or required",
        "failOn: [hotkey] | is no code",
        "failOn: hot-key | expected a list",
        "owner: [a, b] | expected one value",
        "owner: *.dlq | not YAML"
      })
  void refusesABadRuleWithItsLine(String rule, String why) {
    assertThatThrownBy(() -> read("version: 1\ntopics:\n  - match: a\n    " + rule + "\n"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("p.yaml, line 4: ", why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | it is empty",
        "topics: [] | is missing",
        "{groups: [], version: 2} | reads only version 1",
        "{version: 1, topics: [{keyed: true}]} | is missing",
        "{version: 1, topics: [{match: \"*.dlq\"}]} | is no regular expression",
        "{version: 1, topics: [{match: a, order: irrelevant, sequence: \"header:n\"}]} | leave out"
            + " one"
      })
  void refusesABadFile(String text, String why) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(why);
  }

  @Test
  void theSchemaForEditorsHasTheSameFields() throws IOException {
    Path schema =
        Path.of(System.getProperty("kpart.root"), "cli/src/dist/schemas/kpart-policy.schema.json");

    assertThat(
            new ObjectMapper()
                .readTree(schema.toFile())
                .at("/properties/topics/items/properties")
                .fieldNames())
        .toIterable()
        .containsExactlyElementsOf(PolicyYaml.RULES);
  }

  private static Policy read(String text) {
    return PolicyYaml.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "p.yaml", null);
  }
}
