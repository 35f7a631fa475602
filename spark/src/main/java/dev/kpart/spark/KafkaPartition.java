package dev.kpart.spark;

import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.BadInputException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF3;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The SQL function {@code kafka_partition(key, n, scheme)}: where a client would put a key.
 *
 * <p>The key's SQL type picks the serializer: STRING is UTF-8, INT and BIGINT are four and eight
 * bytes, and BINARY is taken as it is. The result is NULL where the client picks at random, as it
 * does for a NULL key.
 */
public final class KafkaPartition implements UDF3<Object, Number, String, Integer> {
  private static final long serialVersionUID = 1;

  private String schemeName = Schemes.MURMUR2.name();
  private Scheme scheme = Schemes.MURMUR2;

  /** Creates the function, as PySpark's {@code registerJavaFunction} does. */
  public KafkaPartition() {}

  /** Makes {@code kafka_partition} available in the session's SQL. */
  public static void register(SparkSession spark) {
    spark.udf().register("kafka_partition", new KafkaPartition(), DataTypes.IntegerType);
  }

  @Override
  public @Nullable Integer call(
      @Nullable Object key, @Nullable Number partitions, @Nullable String name) {
    if (key == null || partitions == null || name == null) {
      return null;
    }
    // Each task has its own copy of this object, and the name is nearly always a constant.
    if (!name.equals(schemeName)) {
      scheme = Schemes.named(name);
      schemeName = name;
    }
    if (partitions.doubleValue() != partitions.intValue()) {
      throw new BadInputException(
          "The partition count must be a whole number that fits an INT, but is "
              + partitions
              + ".");
    }
    int partition = scheme.partition(serialize(key), partitions.intValue());
    return partition == Scheme.RANDOM ? null : partition;
  }

  private static byte[] serialize(Object key) {
    if (key instanceof byte[] bytes) {
      return bytes;
    }
    if (key instanceof String text) {
      return KeyType.STRING.encode(text);
    }
    if (key instanceof Integer || key instanceof Long) {
      return (key instanceof Long ? KeyType.LONG : KeyType.INT).encode(key.toString());
    }
    throw new BadInputException(
        "kafka_partition takes a STRING, INT, BIGINT or BINARY key, not a "
            + key.getClass().getSimpleName()
            + "; cast it to the type that the producer sends.");
  }
}
