package dev.kpart.cluster.internal.migrate.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kpart.Finding;
import dev.kpart.Schemes;
import dev.kpart.cluster.internal.migrate.MigrationFindings;
import dev.kpart.cluster.internal.scan.ConsumedRecord;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.StreamsKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class StateJsonTest {
  /** As release 0.1.0 writes it. Never edit this: every later release must still open it. */
  private static final String VERSION_1 =
      """
      {"version":1,
       "setup":{"source":"orders","sourceId":"q1Sh-9_ISia_zwGINzRvyQ","target":"orders-1",
         "scheme":"murmur2","schemeInferred":true,"rivalSchemes":["murmur2-unsigned"],
         "sourceScheme":"murmur2","windowSuffix":8,"replicationFactor":3,
         "settings":{"cleanup.policy":"compact"},"startedAt":1767225700000,
         "notes":[{"code":"stranded-values","severity":"WARNING","message":"m","fix":null}]},
       "targetId":"6fRr0KmGQ0Sx4C6wXyC0Yg",
       "source":[{"start":4,"next":5,"surveyedTo":9,"mark":9},
                 {"start":0,"next":0,"surveyedTo":2,"mark":2}],
       "target":[{"start":0,"end":1,"copied":{"records":1,"hash":937038532250185236},
                  "verifiedTo":0,"verified":{"records":0,"hash":0}}],
       "groups":{"billing":{"committed":[4,1],"resumeAt":[0],"unread":1,"replays":0}},
       "held":{"cleanup.policy":"compact"},
       "tombstones":{"since":1767225700000,"millis":86400000,"markedAt":1767225700000},
       "latestAtHome":1767225600000,"latestAway":-1,"bytes":7,"nullKeys":0,"untimedRecords":0,
       "precopied":0,"abortedRecords":true,"outcome":null}
      """;

  private static final String SETUP_OF_VERSION_2 =
      """
      "keyLayout":"foreign-key-store","sourceCluster":"WmGQTvHGT6-wOcqqQ_QYXQ",
      "rekeying":{"by":"canonical","schemas":null,
                  "respellings":[{"from":"226122","to":"61","sameBody":false,"idHeaders":{}}]}
      """;

  private static final String PROGRESS_OF_VERSION_2 =
      """
      "following":true,
      "caughtUp":{"records":3,"skipped":1,"expired":0,"unfinished":true,
                  "runs":[{"partition":0,"from":9,"to":12}]}
      """;

  @Test
  void opensVersion1AndLosesNothingOfIt() throws IOException {
    State state = read(VERSION_1);

    assertThat(state.ofSource(partition -> partition.next)).containsExactly(5, 0);
    assertThat(state.targetPlacer())
        .isEqualTo(new Placer(Schemes.MURMUR2, 1, new HashedPart(8, null)));
    assertThat(state.done()).isFalse();
    ObjectMapper json = new ObjectMapper();
    assertKeeps(json.readTree(StateJson.write(state)), json.readTree(VERSION_1));
  }

  @Test
  void savesOfASchemaIdOnlyWhatItReadsBack() throws IOException {
    String schemas =
        "{\"inPrefixes\":[{\"kind\":\"CONFLUENT\",\"high\":0,\"low\":7}],\"inHeaders\":[]}";
    State state =
        read(
            VERSION_1.replace(
                "\"windowSuffix\":8",
                "\"windowSuffix\":0," + SETUP_OF_VERSION_2.replace("null", schemas)));

    ObjectMapper json = new ObjectMapper();
    assertThat(json.readTree(StateJson.write(state)).at("/setup/rekeying/schemas"))
        .isEqualTo(json.readTree(schemas));
  }

  @Test
  void opensVersion2AndLosesNothingOfIt() throws IOException {
    String version2 =
        VERSION_1
            .replace("\"version\":1", "\"version\":2")
            .replace("\"windowSuffix\":8", "\"windowSuffix\":0," + SETUP_OF_VERSION_2)
            .replace("\"version\":2", "\"version\":2," + PROGRESS_OF_VERSION_2);

    State state = read(version2);

    assertThat(state.targetPlacer().part().layout()).isEqualTo(StreamsKey.FOREIGN_KEY_STORE);
    ObjectMapper json = new ObjectMapper();
    assertKeeps(json.readTree(StateJson.write(state)), json.readTree(version2));
    assertThat(
            read(version2.replace("\"abortedRecords\":true", "\"abortedRecords\":false"))
                .abortedRecords)
        .as("an unfinished catch-up may have left some")
        .isTrue();
    assertThat(state.version()).isEqualTo(3);
  }

  @Test
  void opensAStateWhoseFindingNamesAFlag() {
    State state = read(VERSION_1);
    Finding finding = MigrationFindings.staleValues("orders-1").about("orders");
    assertThat(finding.steps()).isNotNull();
    state.outcome = List.of(finding);

    assertThat(StateJson.copy(state).outcome)
        .containsExactly(Finding.warning(finding.code(), finding.message(), finding.fix()));
  }

  @Test
  void keepsTheChecksumOfVersion1() {
    var record = record("k".getBytes(UTF_8), "v".getBytes(UTF_8));
    record.headers().add("h", null);
    Checksum checksum = new Checksum();

    checksum.add(new ConsumedRecord().at(record), 1767225600000L);

    assertThat(checksum.hash).isEqualTo(read(VERSION_1).target.get(0).copied.hash);
  }

  @Test
  void theChecksumTellsOrderAndTombstonesFromEmptyValues() {
    byte[] one = {1};
    byte[] empty = {};
    assertThat(List.of(hash(one, empty), hash(empty, one), hash(one, null), hash(null, one)))
        .doesNotHaveDuplicates();
  }

  @Test
  void refusesANewerVersionAndAnythingElse() {
    assertThatThrownBy(() -> read("{\"version\":4,\"setup\":7}"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("version 4", "newer kpart");
    for (String other : List.of("", "hello", "{}", "{\"version\":1}")) {
      assertThatThrownBy(() -> read(other)).hasMessageContaining("something other than the state");
    }
  }

  private static long hash(byte[] first, byte[] second) {
    Checksum checksum = new Checksum();
    checksum.add(new ConsumedRecord().at(record(new byte[0], first)), 0);
    checksum.add(new ConsumedRecord().at(record(new byte[0], second)), 0);
    return checksum.hash;
  }

  private static State read(String json) {
    return StateJson.read(json.getBytes(UTF_8), "state-topic");
  }

  private static ConsumerRecord<ByteBuffer, ByteBuffer> record(byte[] key, byte[] value) {
    return new ConsumerRecord<>(
        "t", 0, 0, ByteBuffer.wrap(key), value == null ? null : ByteBuffer.wrap(value));
  }

  /** A newer version may add fields. */
  private static void assertKeeps(JsonNode written, JsonNode old) {
    if (old.isValueNode()) {
      assertThat(written).isEqualTo(old);
    }
    old.forEachEntry(
        (name, value) -> {
          if (!List.of("version", "unfinished").contains(name)) {
            assertKeeps(written.path(name), value);
          }
        });
    for (int i = 0; old.isArray() && i < old.size(); i++) {
      assertKeeps(written.path(i), old.get(i));
    }
  }
}
