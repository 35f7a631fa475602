package dev.kpart.internal.grow;

import dev.kpart.internal.Flag;
import dev.kpart.internal.capacity.Recommendation;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a report on growth knows beside the keys.
 *
 * @param clusterFlags how a command line names the cluster, each after a space
 * @param held for how long a handover would hold sends, if one could be made
 */
public record GrowthContext(
    String bootstrapServers,
    String clusterFlags,
    @Nullable Recommendation recommendation,
    @Nullable Duration held) {
  public static final GrowthContext NONE =
      new GrowthContext("BROKER", " " + Flag.BOOTSTRAP_SERVER.to("BROKER"), null, null);
}
