package dev.kpart.cluster.internal.batches;

import org.apache.kafka.common.utils.AppInfoParser;

/** Tells whether this package can be used, without loading any of its other classes. */
public final class BatchSupport {
  /** The releases of kafka-clients whose internal classes are the ones that this is built on. */
  private static final String RELEASES = "4.3.";

  private BatchSupport() {}

  /**
   * False with another kafka-clients on the class path, or with {@code -Dkpart.reader=consumer}.
   */
  public static boolean isAvailable() {
    return AppInfoParser.getVersion().startsWith(RELEASES)
        && !"consumer".equals(System.getProperty("kpart.reader"));
  }
}
