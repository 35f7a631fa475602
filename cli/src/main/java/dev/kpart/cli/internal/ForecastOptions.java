package dev.kpart.cli.internal;

import dev.kpart.Scheme;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.forecast.ForecastAssumptions;
import dev.kpart.internal.table.KeyTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that skew and grow share: what to read, and which scheme places the keys. */
final class ForecastOptions {
  @Mixin SourceOptions source;

  @Option(
      names = "--scheme",
      paramLabel = "NAME",
      description =
          "A scheme or a client, such as librdkafka (default: the one that wrote the topic or dump;"
              + " murmur2 for a key list).")
  private @Nullable Scheme scheme;

  /** Returns the scheme named, if one was. */
  @Nullable Scheme scheme() {
    return scheme;
  }

  ForecastAssumptions assumptions(KeyTable table, @Nullable Scheme named) {
    Integer given = source.partitions();
    if (given != null && !given.equals(table.source().partitions())) {
      throw new BadInputException(
          "The partition count of %s is %d, not %d; leave out -n."
              .formatted(table.source().name(), table.source().partitions(), given));
    }
    return ForecastAssumptions.of(table, named);
  }
}
