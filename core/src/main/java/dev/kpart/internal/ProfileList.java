package dev.kpart.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The saved profiles, as a report. It holds no secret. */
public record ProfileList(String directory, List<Profile> profiles) {
  /**
   * One profile.
   *
   * @param selected whether the environment names it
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
