package example;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.MurmurPartitioner;
import dev.kpart.RangeAssignor;
import dev.kpart.Schemes;
import java.util.List;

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
  }
}
