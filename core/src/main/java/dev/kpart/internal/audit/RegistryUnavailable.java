package dev.kpart.internal.audit;

import dev.kpart.Finding;

/** A registry that may be done without could not be asked. */
public record RegistryUnavailable(String reason) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.REGISTRY_UNAVAILABLE.warning(
        reason + " Keys were not decoded, and are taken as bytes.", null);
  }
}
