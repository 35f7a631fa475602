package dev.kpart.formats.internal.text;

import dev.kpart.internal.ProfileList;
import dev.kpart.internal.Words;
import java.io.File;
import java.util.Objects;

/** The saved profiles as text. */
public final class ProfilesText {
  private ProfilesText() {}

  public static void print(ProfileList list, Page page) {
    if (list.profiles().isEmpty()) {
      page.text(
              "There are no profiles. To make one, save a cluster's client properties, with its"
                  + " bootstrap.servers, as:")
          .line("  " + list.directory() + File.separator + "NAME.properties");
      return;
    }
    page.text(Words.count(list.profiles().size(), "profile") + " in " + list.directory());
    for (ProfileList.Profile profile : list.profiles()) {
      page.blank()
          .text(profile.name() + (profile.selected() ? " (selected by KPART_PROFILE)" : ""));
      if (profile.protocol() != null) {
        page.indented(
                2,
                Objects.requireNonNullElse(profile.bootstrap(), "no bootstrap.servers")
                    .replace(",", ", "))
            .indented(
                2,
                profile.protocol()
                    + (profile.mechanism() == null ? "" : " with " + profile.mechanism()));
      }
      if (profile.schemaRegistry() != null) {
        page.indented(2, "schema registry " + profile.schemaRegistry());
      }
      if (profile.problem() != null) {
        page.labelled("WARN", Page.Tone.WARN, profile.problem());
      }
    }
  }
}
