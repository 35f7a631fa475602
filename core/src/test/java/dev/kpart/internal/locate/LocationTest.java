package dev.kpart.internal.locate;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.Schemes;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocationTest {
  @Test
  void aClientAgreesWithJavaOnlyWhereItSurelyPicksTheSamePartition() {
    for (byte[] key : keys(0, 20, "k"::repeat)) {
      Location location = Location.of(Key.of(key), List.of(Schemes.CRC32), 3);

      assertThat(location.javaPartition()).isEqualTo(JAVA.applyAsInt(key, 3));
      assertThat(location.agreesWithJava(location.placements().get(0)))
          .isEqualTo(key.length > 0 && LIBRDKAFKA.applyAsInt(key, 3) == JAVA.applyAsInt(key, 3));
    }
  }
}
