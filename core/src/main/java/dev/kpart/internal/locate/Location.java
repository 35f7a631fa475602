package dev.kpart.internal.locate;

import dev.kpart.Key;
import dev.kpart.Placement;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key's placements, beside the Java producer's.
 *
 * @param javaPartition where the Java producer puts the key
 * @param placements one for each scheme asked for, in that order
 * @param version the registered schema that gave the key its bytes, if one did
 */
public record Location(
    Key key,
    int partitions,
    int javaPartition,
    List<Placement> placements,
    @Nullable KeyVersion version) {
  public Location under(KeyVersion schema) {
    return new Location(key, partitions, javaPartition, placements, schema);
  }

  public static Location of(Key key, List<Scheme> schemes, int partitions) {
    List<Placement> placements = new ArrayList<>(schemes.size());
    for (Scheme scheme : schemes) {
      placements.add(scheme.explain(key, partitions));
    }
    return new Location(
        key,
        partitions,
        Schemes.MURMUR2.partition(key.bytes(), partitions),
        List.copyOf(placements),
        null);
  }

  /** A client that picks at random does not agree. */
  public boolean agreesWithJava(Placement placement) {
    Integer partition = placement.partition();
    return partition != null && partition == javaPartition;
  }
}
