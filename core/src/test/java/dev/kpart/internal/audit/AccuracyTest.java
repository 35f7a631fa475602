package dev.kpart.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.Audit;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import dev.kpart.audit.Verdict;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.GeneratedTopic.Kind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the audit to topics whose truth is known. {@code -Dkpart.accuracy.topics=4800} is the full
 * run, which prints the table of docs/contributing/accuracy.md.
 */
class AccuracyTest {
  private static final int TOPICS = Integer.getInteger("kpart.accuracy.topics", 1_440);
  private static final int FIRST = Integer.getInteger("kpart.accuracy.first", 0);
  private static final Set<String> CAUSES =
      Stream.of(Kind.values())
          .map(kind -> kind.cause)
          .filter(Objects::nonNull)
          .collect(Collectors.toSet());
  private static final Set<Kind> HEALTHY =
      Set.of(
          Kind.HEALTHY,
          Kind.HOT_KEYS,
          Kind.MIRRORED,
          Kind.UNKNOWN_HASH,
          Kind.ID_MODULO,
          Kind.WRONG_PORT,
          Kind.SPARSE,
          Kind.EVERY_INT,
          Kind.RANDOM_BYTES,
          Kind.WORDS);

  private enum Answer {
    RIGHT,
    CANNOT_TELL,
    WRONG
  }

  private record Result(Kind kind, Answer answer) {}

  private final Queue<String> wrong = new ConcurrentLinkedQueue<>();

  @Test
  @Tag("slow")
  void statesNothingWrongAndUsuallyTheTruth() {
    Map<Result, Long> results =
        LongStream.range(FIRST, FIRST + TOPICS)
            .parallel()
            .mapToObj(seed -> judge(seed, new GeneratedTopic(seed, 1)))
            .collect(Collectors.groupingBy(result -> result, Collectors.counting()));

    long undecided = 0;
    for (Kind kind : Kind.values()) {
      long[] counts =
          Stream.of(Answer.values())
              .mapToLong(answer -> results.getOrDefault(new Result(kind, answer), 0L))
              .toArray();
      long all = LongStream.of(counts).sum();
      System.out.printf(
          "| %s | %s | %s | %s | %s |%n",
          Words.of(kind),
          Words.number(all),
          Words.percent((double) counts[0] / all),
          Words.percent((double) counts[1] / all),
          counts[2]);
      undecided += counts[1];
    }
    System.out.println("Cannot tell: " + undecided);
    assertThat(wrong).isEmpty();
    // Saying nothing would pass the check above.
    assertThat((double) undecided / TOPICS).isLessThan(0.24);
  }

  /** Each is a kind of mistake that is too rare for the first seeds to show. */
  @ParameterizedTest
  @CsvSource({
    "70046, 1, STRAYS, a weak hash of longs with strays",
    "87566, 1, STRAYS, a weak hash of longs with many strays",
    "98126, 1, STRAYS, a weak hash that puts most longs on one partition",
    "105835, 4, GROWN_ONCE, a weak hash of longs across a growth",
    "77048, 1, GROWN_TWICE, the jump hash at three counts with hundreds of fitting neighbours",
    "88423, 1, GROWN_ONCE, the jump hash with few keys at the new count",
    "44660, 1, GROWN_TWICE, a rare scheme that differs from Java's on a few keys at each count",
    "78536, 1, GROWN_TWICE, the same with more keys",
    "60640, 1, UNKNOWN_HASH, an unknown hash that CRC-32 fits a little better than half the time",
    "96570, 1, MIXED, two hashes that always disagree",
    "19763, 1, PINNED, a few pinned keys that a second hash fits",
    "30566, 1, STRAYS, a hash that ignores some of the last bytes",
    "1007413, 1, PERMUTED, an order that puts half of the keys where half the count would",
    "81050, 1, STRAYS, the same with few keys"
  })
  void isNotMisledBy(long seed, int scale, Kind kind, String mistake) {
    judge(seed, new GeneratedTopic(seed, scale, kind));

    assertThat(wrong).as(mistake).isEmpty();
  }

  @Test
  @Tag("slow")
  void moreEvidenceNeverTurnsARightAnswerIntoAWrongOne() {
    long[] seeds =
        LongStream.range(FIRST + TOPICS, FIRST + TOPICS + TOPICS / 10)
            .filter(seed -> new GeneratedTopic(seed, 1).keyCount < 3_000)
            .toArray();
    long right =
        LongStream.of(seeds)
            .parallel()
            .filter(seed -> judge(seed, new GeneratedTopic(seed, 1)).answer == Answer.RIGHT)
            .mapToObj(seed -> judge(seed, new GeneratedTopic(seed, 4)))
            .toList()
            .size();

    System.out.println(
        right + " right answers were asked again with four times the keys; wrong: " + wrong.size());
    assertThat(wrong).isEmpty();
    assertThat(right).isGreaterThan(seeds.length / 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"librdkafka", "sarama"})
  @Tag("slow")
  void namesAWriterWithSixOfTwentyThousandKeys(String client) {
    // By luck Java places two of the six alike 8 times in 100, so fewer trials would vary too much.
    int trials = Math.max(300, TOPICS / 100);
    Scheme scheme = Schemes.named(client);
    long named =
        IntStream.range(0, trials)
            .parallel()
            .filter(
                seed -> {
                  SplittableRandom random = new SplittableRandom(seed);
                  Audit audit = Audit.of("orders", 12);
                  for (int i = 0; i < 20_000; i++) {
                    byte[] key = ("order-" + random.nextInt(Integer.MAX_VALUE)).getBytes(UTF_8);
                    audit.add(
                        key,
                        (i >= 6
                                ? StagedTopic.JAVA
                                : client.equals("sarama")
                                    ? StagedTopic.SARAMA
                                    : StagedTopic.LIBRDKAFKA)
                            .applyAsInt(key, 12));
                  }
                  return audit.report().writers().stream()
                      .anyMatch(writer -> writer.scheme().equals(scheme) && !writer.tentative());
                })
            .count();

    System.out.printf("%s was named %s times in %s%n", client, named, trials);
    assertThat(100 * named).isGreaterThanOrEqualTo(85L * trials);
  }

  @Test
  void oneStrayKeyDoesNotOverturnTheCommonestHash() {
    Scheme rare = Schemes.named("murmur2-signed-tail");
    for (int partitions : new int[] {6, 12, 100, 1000}) {
      for (int trial = 0; trial < 20; trial++) {
        Audit audit = Audit.of("orders", partitions);
        StagedTopic.customers(40 * trial, 40 * trial + 40)
            .forEach(key -> audit.add(key, StagedTopic.JAVA.applyAsInt(key, partitions)));
        byte[] stray =
            StagedTopic.keys(10 * trial, 1000, i -> "caf%04d\u00e9".formatted(i).substring(2))
                .stream()
                .filter(
                    key ->
                        rare.partition(key, partitions)
                            != StagedTopic.JAVA.applyAsInt(key, partitions))
                .findFirst()
                .orElseThrow();
        TopicAudit report = audit.add(stray, rare.partition(stray, partitions)).report();

        assertThat(StagedTopic.writers(report)).containsExactly("murmur2@" + partitions);
        assertThat(report.unexplainedKeys()).isEqualTo(1);
      }
    }
  }

  private Result judge(long seed, GeneratedTopic topic) {
    TopicAudit audit = topic.audit();
    List<InferredWriter> sure =
        audit.writers().stream().filter(writer -> !writer.tentative()).toList();
    List<Finding> causes =
        audit.findings().stream()
            .filter(finding -> CAUSES.contains(finding.code()))
            // As a warning, it says only that keys may be the same.
            .filter(
                finding ->
                    !AuditCode.LOOKALIKE_KEYS.is(finding)
                        || finding.severity() == Finding.Severity.ERROR)
            .toList();
    boolean isWrong =
        sure.stream()
                .anyMatch(
                    writer ->
                        topic.truth.stream().noneMatch(truth -> truth.is(writer))
                            && !topic.hashedOverFewer(writer))
            || causes.stream().anyMatch(cause -> !allowsFor(cause, topic))
            || (HEALTHY.contains(topic.kind) && audit.verdict() == Verdict.PROBLEMS);
    if (isWrong) {
      wrong.add(
          "\nseed %s: %s: %s %s"
              .formatted(seed, topic, StagedTopic.writers(audit), StagedTopic.codes(audit)));
      return new Result(topic.kind, Answer.WRONG);
    }
    boolean isRight =
        topic.truth.stream().allMatch(truth -> sure.stream().anyMatch(writer -> truth.is(writer)))
            && (topic.kind.cause == null
                || causes.stream().anyMatch(cause -> cause.code().equals(topic.kind.cause)));
    return new Result(topic.kind, isRight ? Answer.RIGHT : Answer.CANNOT_TELL);
  }

  /** A finding allows for the truth if that is its cause, or if its own words offer it too. */
  private static boolean allowsFor(Finding cause, GeneratedTopic topic) {
    String offer =
        switch (topic.kind) {
          case ROUND_ROBIN -> "round-robin";
          case STICKY -> "sticky";
          case SALTED -> "salts anew";
          case AVAILABLE -> "had no leader";
          case PERMUTED, WRONG_PORT -> "custom partitioner";
          default -> null;
        };
    return (cause.code().equals(topic.kind.cause)
            && (topic.culprit == null
                || List.of(cause.subject().split(",")).contains(topic.culprit)))
        || cause.message().contains("not sure")
        // It is one, though kpart knows a name for it.
        || (topic.kind == Kind.AVAILABLE && cause.message().contains("a custom partitioner"))
        || (topic.kind == Kind.GROWN_TWICE
            && cause.message().contains("that was grown can look the same"))
        || ((topic.kind == Kind.MIXED || topic.kind == Kind.PERMUTED)
            && cause.message().contains("two producers with different rules"))
        || (offer != null && cause.message().contains(offer));
  }
}
