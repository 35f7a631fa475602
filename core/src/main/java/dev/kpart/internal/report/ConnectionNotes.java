package dev.kpart.internal.report;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.Optional;

/** What there is to say about client properties before a connection is made. */
public final class ConnectionNotes {
  private ConnectionNotes() {}

  public static Optional<Finding> notCarriedOver(List<String> settings) {
    return settings.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ReadCode.SETTINGS_NOT_CARRIED_OVER.warning(
                "Kafka's Java client, which kpart uses, has nothing like librdkafka's "
                    + Words.list(settings)
                    + ", so kpart goes on without "
                    + (settings.size() == 1 ? "it." : "them."),
                settings.contains("enable.ssl.certificate.verification")
                    ? "The broker's certificate is always checked. If it is not trusted, name its"
                        + " authority in ssl.ca.location."
                    : null));
  }
}
