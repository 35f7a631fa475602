package dev.kpart.internal.assign;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A consumer as it is configured, whichever member id the group gives it. */
public record Participant(
    String name, String clientId, @Nullable String instanceId, Set<String> topics) {
  boolean isStatic() {
    return instanceId != null;
  }

  /** What a classic member id starts with; a random UUID follows. */
  String idPrefix() {
    return instanceId != null ? instanceId : clientId;
  }
}
