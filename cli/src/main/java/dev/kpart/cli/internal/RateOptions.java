package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.lag.ClusterLag;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.capacity.ConsumerRate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags by which grow recommends a count. */
final class RateOptions {
  @Option(
      names = "--consumer-rate",
      paramLabel = "N",
      description = "Recommend a count, if one consumer handles so many records a second.")
  private @Nullable Double rate;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "The same, with the rate that this group is seen to have.")
  private @Nullable String group;

  boolean isGiven() {
    if (rate != null && group != null) {
      throw new BadInputException("Give either --consumer-rate or --group, not both.");
    }
    return rate != null || group != null;
  }

  ConsumerRate of(Connection connection, String topic, Terminal terminal) {
    return rate != null
        ? ConsumerRate.given(rate)
        : ConsumerRate.measured(
            new ClusterLag(connection, terminal::log).explain(requireNonNull(group), null), topic);
  }
}
