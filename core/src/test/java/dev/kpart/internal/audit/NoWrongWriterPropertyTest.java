package dev.kpart.internal.audit;

import static dev.kpart.internal.audit.StagedTopic.codes;
import static dev.kpart.internal.audit.StagedTopic.customers;
import static dev.kpart.internal.audit.StagedTopic.keys;
import static dev.kpart.internal.audit.StagedTopic.writers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.audit.TopicAudit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Generated topics with known writers. {@code -Dkpart.topics=N} runs more of them. */
class NoWrongWriterPropertyTest {
  private static final int[] COUNTS = {2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 31, 32};

  private record Client(Scheme scheme, int partitions) {}

  @Test
  void noWriterIsNamedThatDidNotWrite() {
    int topics = Integer.getInteger("kpart.topics", 400);
    List<String> wrong = new ArrayList<>();
    int staged = 0;
    int found = 0;
    for (int seed = 0; seed < topics; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      int partitions = COUNTS[random.nextInt(COUNTS.length)];
      List<byte[]> keys = someKeys(random);
      StagedTopic topic = new StagedTopic();
      List<Client> clients = new ArrayList<>();
      int kind = random.nextInt(10);
      for (int i = 0;
          i < (kind < 2 ? 1 : kind < 5 ? 2 + random.nextInt(2) : kind == 5 ? 1 : 0);
          i++) {
        Scheme scheme =
            i > 0 && random.nextBoolean()
                ? clients.get(0).scheme()
                : Schemes.all()
                    .get(random.nextInt(random.nextBoolean() ? 3 : Schemes.all().size()));
        Client client =
            new Client(
                scheme,
                i == 0 || random.nextBoolean() ? partitions : 2 + random.nextInt(partitions - 1));
        clients.add(client);
        topic.write(
            keys.subList(0, i == 0 ? keys.size() : 1 + random.nextInt(keys.size())),
            scheme::partition,
            client.partitions());
      }
      if (kind >= 5) {
        ToIntBiFunction<byte[], Integer> placement = withoutHash(random, keys);
        IntStream.rangeClosed(0, random.nextInt(5))
            .forEach(lap -> topic.write(keys, placement, partitions));
      }
      TopicAudit audit = topic.audit(partitions);
      for (InferredWriter writer : audit.writers()) {
        boolean wrote =
            writer.partitions() == 1 || clients.stream().anyMatch(client -> isSame(writer, client));
        if (!wrote) {
          wrong.add(
              "seed "
                  + seed
                  + " kind "
                  + kind
                  + ", "
                  + keys.size()
                  + " keys like "
                  + Key.of(keys.get(1))
                  + " at "
                  + partitions
                  + ": "
                  + writers(audit)
                  + codes(audit)
                  + " for "
                  + clients);
        }
      }
      if (kind < 2 && keys.size() >= 100) {
        staged++;
        found += audit.writers().size();
      }
    }
    assertThat(wrong).isEmpty();
    // Naming nobody would pass the check above.
    assertThat(found).isGreaterThan(staged * 9 / 10);
  }

  private static boolean isSame(InferredWriter writer, Client client) {
    return writer.partitions() == client.partitions()
        && (writer.scheme().equals(client.scheme()) || writer.alsoFits().contains(client.scheme()));
  }

  private static List<byte[]> someKeys(SplittableRandom random) {
    int from = random.nextBoolean() ? 0 : random.nextInt(1_000_000);
    int to = from + (int) (5 * Math.pow(600, random.nextDouble()));
    return switch (random.nextInt(6)) {
      case 0 -> keys(from, to, i -> "" + i);
      case 1 -> keys(from, to, i -> "user-" + i);
      case 2 -> customers(from, to);
      case 3 -> IntStream.range(from, to).mapToObj(i -> KeyType.LONG.encode("" + i)).toList();
      case 4 -> keys(from, to, i -> "order-" + i + "-eu1");
      default -> keys(from, to, i -> new UUID(random.nextLong(), random.nextLong()).toString());
    };
  }

  private static ToIntBiFunction<byte[], Integer> withoutHash(
      SplittableRandom random, List<byte[]> keys) {
    AtomicInteger sent = new AtomicInteger();
    int run = 1 + random.nextInt(200);
    return switch (random.nextInt(6)) {
      case 0 -> (key, count) -> sent.getAndIncrement() % count;
      case 1 -> (key, count) -> (sent.getAndIncrement() % keys.size() + run) % count;
      case 2 -> (key, count) -> new SplittableRandom(sent.getAndIncrement() / run).nextInt(count);
      case 3 -> (key, count) -> sent.getAndIncrement() % keys.size() / run % count;
      case 4 -> (key, count) -> run % count;
      default -> (key, count) -> random.nextInt(count);
    };
  }
}
