package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.time.Instant;

/**
 * Nothing is misplaced for longer than luck explains, but too briefly to call the writer stopped.
 */
public record Paused(Instant lastMisplaced, long recordsSince) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.MISPLACING_PAUSED.info(
        "The last misplaced record is from %s, and about %s followed it. If its producer was fixed, nothing more is needed; it counts as stopped once it has been silent for longer."
            .formatted(
                Words.time(lastMisplaced),
                Words.count(recordsSince, "right record", "has", "have")),
        null);
  }
}
