package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON keys with a field that is no part of the entity's name. */
class VaryingFieldsTest {
  private final StagedTopic topic = new StagedTopic();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host      | "web-#"                | true
          createdAt | #                      | true
          when      | 176757120000#          | true
          when      | "2026-01-05T00:0#:00Z" | true
          lineId    | 176757120000#          | false
          line      | #                      | false
          host      | "web-1"                | false
          """)
  void aFieldIsSuspectByItsNameOrItsValue(String name, String value, boolean reported) {
    for (int version = 0; version < 3; version++) {
      String field = "\"" + name + "\":" + value.replace("#", "" + version);
      topic.write(keys(0, 20, id -> "{\"id\":" + id + "," + field + "}"), JAVA, 4);
    }

    assertThat(codes(topic.audit(4)))
        .isEqualTo(reported ? List.of("warning varying-key-field") : List.of());
  }

  @ParameterizedTest
  @CsvSource({"1,5,false", "2,20,true", "2,21,false"})
  void twoEntitiesAndATenthOfAllMustBeInSeveralPartitions(
      int spread, int entities, boolean reported) {
    for (int id = 0; id < entities; id++) {
      int home = JAVA.applyAsInt(key(id, 0), 4);
      int entity = id;
      byte[] later =
          IntStream.range(1, 100)
              .mapToObj(time -> key(entity, time))
              .filter(key -> (JAVA.applyAsInt(key, 4) != home) == (entity < spread))
              .findFirst()
              .orElseThrow();
      topic.write(List.of(key(id, 0), later), JAVA, 4);
    }

    List<Finding> findings =
        topic.audit(4).findings().stream()
            .filter(finding -> finding.code().equals("varying-key-field"))
            .toList();

    assertThat(findings)
        .hasSize(reported ? 1 : 0)
        .allSatisfy(
            finding -> {
              assertThat(finding.message()).contains("2 of 20 entities");
              assertThat(finding.message().lines().skip(1).distinct()).hasSize(2);
              assertThat(finding.fix()).startsWith("Move \"ts\" from");
            });
  }

  @Test
  void aKeyThatIsNothingButSuchAFieldNamesNoEntity() {
    topic.write(keys(0, 50, i -> "{\"host\":\"web-" + i + "\"}"), JAVA, 4);

    assertThat(topic.audit(4).findings())
        .extracting(Finding::code)
        .containsExactly("keys-never-repeat");
  }

  private static byte[] key(int id, int time) {
    return ("{\"id\":" + id + ",\"host\":\"web\",\"ts\":" + time + "}").getBytes(UTF_8);
  }
}
