package dev.kpart.internal.grow;

import dev.kpart.internal.Flag;
import dev.kpart.internal.capacity.Recommendation;
import org.jspecify.annotations.Nullable;

/**
 * What a report on growth knows beside the keys.
 *
 * @param clusterFlags how a command line names the cluster, each after a space
 */
public record GrowthContext(
    String bootstrapServers, String clusterFlags, @Nullable Recommendation recommendation) {
  public static final GrowthContext NONE = at(Flag.BOOTSTRAP_SERVER.placeholder());

  public static GrowthContext at(String bootstrapServers) {
    return new GrowthContext(
        bootstrapServers, " " + Flag.BOOTSTRAP_SERVER.to(bootstrapServers), null);
  }
}
