package dev.kpart.cluster.internal.migrate.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.kpart.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the first run decided, and every later run keeps to.
 *
 * @param scheme places keys in the target
 * @param schemeInferred whether --scheme was left out
 * @param rivalSchemes if it was, the others that fit the source as well
 * @param sourceScheme places keys in the source, as far as could be told
 * @param keyLayout the layout of keys whose hashed part is not their beginning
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
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String keyLayout,
    int replicationFactor,
    Map<String, String> settings,
    long startedAt,
    List<Finding> notes) {

  public HashedPart hashedPart() {
    return keyLayout == null ? new HashedPart(windowSuffix, null) : HashedPart.ofLayout(keyLayout);
  }
}
