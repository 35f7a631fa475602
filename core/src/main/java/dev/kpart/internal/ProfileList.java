package dev.kpart.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The saved profiles, as a report. It holds no secret.
 *
 * @param directory where the files are
 * @param profiles one for each file
 */
public record ProfileList(String directory, List<Profile> profiles) {
  /**
   * One profile.
   *
   * @param name the file's name without its ending
   * @param selected whether the environment names it
   * @param bootstrap the cluster's addresses
   * @param protocol its {@code security.protocol}
   * @param mechanism its SASL mechanism
   * @param schemaRegistry its registry's address
   * @param problem why it cannot be used as it is
   */
  public record Profile(
      String name,
      boolean selected,
      @Nullable String bootstrap,
      @Nullable String protocol,
      @Nullable String mechanism,
      @Nullable String schemaRegistry,
      @Nullable String problem) {}
}
