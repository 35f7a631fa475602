package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Prose;

/** A registry that may be done without could not be asked. */
public record RegistryUnavailable(Prose reason) implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.REGISTRY_UNAVAILABLE.warning(
        Prose.of("%s Keys were not decoded, and are taken as bytes.", reason), null);
  }
}
