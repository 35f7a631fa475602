package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.internal.keys.SchemaId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How records get their new keys. The first run decides it, so that every run gives a key the same.
 *
 * @param by "canonical", or a field
 * @param schemas null unless the keys were decoded through a registry
 * @param styles the {@link String#hashCode} of each style of key that the choice has seen; null in
 *     version 2
 */
public record Rekeying(
    String by,
    List<Respelling> respellings,
    @Nullable Schemas schemas,
    @Nullable Set<Integer> styles) {
  public static final String CANONICAL = "canonical";

  /** The ids that were asked for. */
  public record Schemas(List<SchemaId> inPrefixes, List<SchemaId> inHeaders) {}

  /**
   * Keys that are spelled like one example are written like another. Both are in hex.
   *
   * @param sameBody whether only their prefixes differ
   * @param idHeaders the headers, in hex by name, with which the new spelling names its schema
   */
  public record Respelling(
      String from, String to, boolean sameBody, Map<String, String> idHeaders) {}
}
