package example;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.MurmurPartitioner;
import dev.kpart.RangeAssignor;
import dev.kpart.Schemes;
import dev.kpart.audit.Audit;
import java.util.List;
import java.util.Map;

/** Makes the calls that docs/library.md shows. */
public final class Example {
  private Example() {}

  public static void main(String[] args) {
    System.out.printf(
        "%d %d %d %s%n",
        new MurmurPartitioner().partition("KH01", 8),
        Schemes.named("librdkafka").partition(Key.of("cust-00004").bytes(), 12),
        Schemes.MURMUR2.partition(KeyType.LONG.encode("4242"), 12),
        new RangeAssignor().assign(7, List.of("a", "b", "c", "d")).get("d"));
    // Where Kafka's producer put this key, and then where librdkafka did.
    checkPlacement(Map.of("cust-00002", 5));
    try {
      checkPlacement(Map.of("cust-00002", 4));
    } catch (AssertionError expected) {
      System.out.println(expected.getMessage().lines().findFirst().orElseThrow());
    }
  }

  private static void checkPlacement(Map<String, Integer> sent) {
    Audit audit = Audit.of("orders", 12);
    sent.forEach((key, partition) -> audit.add(Key.of(key).bytes(), partition));
    audit.assertPlacedBy(Schemes.MURMUR2);
  }
}
