package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.JAVA;
import static dev.kpart.internal.audit.StagedTopic.LIBRDKAFKA;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.internal.table.Source;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The fewest keys that show two writers. Each bound is 1e-5 times the two counts' shares of the
 * risk: 0.4 for the topic's own, 0.1 for a single partition, 0.32 / (n ln 13) for a lower one.
 */
class TwoWriterSearchTest {
  private static final List<byte[]> KEYS = customers(0, 300);

  /** Two clients: 72^-4 is under 1.6e-6. From 8: 12^-7 under 6e-8. From 1: 12^-6 under 4e-7. */
  @ParameterizedTest
  @CsvSource({
    "murmur2,crc32,12,4",
    "murmur2,murmur2,8,7",
    "crc32,crc32,8,7",
    "murmur2,murmur2,1,6"
  })
  void splitKeys(String scheme, String otherScheme, int otherCount, int needed) {
    Rule now = hashed(scheme, 12);
    Rule other = otherCount == 1 ? new Rule.Pinned(0) : hashed(otherScheme, otherCount);
    List<Pair> pairs =
        apart(now, other)
            .limit(needed)
            .flatMap(key -> Stream.of(pair(key, now), pair(key, other)))
            .toList();

    assertThat(find(pairs)).containsExactly(now, other);
    assertThat(find(pairs.subList(2, pairs.size()))).isEmpty();
  }

  /** A key fits one of two clients by luck once in six, and 6^-8 is under 1.6e-6. */
  @ParameterizedTest
  @CsvSource({"4,4,2", "4,3,0", "5,3,2", "3,5,2", "9,2,0", "2,6,0", "3,9,2", "3,10,0"})
  void keysOfOneClientEachOfWhichBothNeedThreeAndJavaAQuarter(int java, int librdkafka, int named) {
    Rule murmur2 = hashed("murmur2", 12);
    Rule crc32 = hashed("crc32", 12);
    List<Pair> pairs =
        Stream.concat(
                apart(murmur2, crc32).limit(java).map(key -> pair(key, murmur2)),
                apart(murmur2, crc32).skip(java).limit(librdkafka).map(key -> pair(key, crc32)))
            .toList();

    assertThat(find(pairs)).hasSize(named);
  }

  @Test
  void aSmallDumpShowsBothClientsAndItsCount() {
    List<byte[]> few = apart(hashed("murmur2", 12), hashed("crc32", 12)).limit(6).toList();

    TopicAudit audit =
        new StagedTopic()
            .write(few, JAVA, 12)
            .write(few, LIBRDKAFKA, 12)
            .auditDump(null, Source.KeyBytes.EXACT);

    assertThat(writers(audit)).containsExactlyInAnyOrder("murmur2@12", "crc32@12");
    assertThat(audit.partitions()).isEqualTo(12);
  }

  private static List<Rule> find(List<Pair> pairs) {
    return new TwoWriterSearch(pairs, new RuleSearch.Counts(12, true)).find();
  }

  private static Rule hashed(String scheme, int count) {
    return new Rule.Hashed(Schemes.named(scheme), count, KeyView.WHOLE);
  }

  private static Stream<byte[]> apart(Rule a, Rule b) {
    return KEYS.stream().filter(key -> !b.fits(pair(key, a)));
  }

  private static Pair pair(byte[] key, Rule rule) {
    return new Pair(Key.of(key), rule.place(key, 0, key.length));
  }
}
