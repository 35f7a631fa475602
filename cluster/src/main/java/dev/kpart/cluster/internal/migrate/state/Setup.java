package dev.kpart.cluster.internal.migrate.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.kpart.Finding;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the first run decided, and every later run keeps to.
 *
 * @param sourceCluster the id of the source's cluster, if the target is on another
 * @param rekeying null if records keep their keys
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
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String sourceCluster,
    String target,
    String scheme,
    boolean schemeInferred,
    List<String> rivalSchemes,
    String sourceScheme,
    int windowSuffix,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String keyLayout,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Rekeying rekeying,
    int replicationFactor,
    Map<String, String> settings,
    long startedAt,
    List<Finding> notes) {

  public HashedPart hashedPart() {
    return keyLayout == null ? new HashedPart(windowSuffix, null) : HashedPart.ofLayout(keyLayout);
  }

  public Setup withNotes(List<Finding> more) {
    return with(rekeying, more);
  }

  public Setup with(@Nullable Rekeying newRekeying, List<Finding> moreNotes) {
    return new Setup(
        source,
        sourceId,
        sourceCluster,
        target,
        scheme,
        schemeInferred,
        rivalSchemes,
        sourceScheme,
        windowSuffix,
        keyLayout,
        newRekeying,
        replicationFactor,
        settings,
        startedAt,
        Stream.concat(notes.stream(), moreNotes.stream()).toList());
  }
}
