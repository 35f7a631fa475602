package dev.kpart.cluster.internal.migrate.state;

import dev.kpart.Finding;
import java.util.List;
import java.util.Map;

/**
 * What the first run decided, and every later run keeps to.
 *
 * @param scheme places keys in the target
 * @param schemeInferred whether --scheme was left out
 * @param rivalSchemes if it was, the others that fit the source as well
 * @param sourceScheme places keys in the source, as far as could be told
 * @param settings the target's own settings once the migration is done
 * @param notes what the first run had to say about the source's keys
 */
public record Setup(
    String source,
    String sourceId,
    String target,
    String scheme,
    boolean schemeInferred,
    List<String> rivalSchemes,
    String sourceScheme,
    int windowSuffix,
    int replicationFactor,
    Map<String, String> settings,
    long startedAt,
    List<Finding> notes) {}
