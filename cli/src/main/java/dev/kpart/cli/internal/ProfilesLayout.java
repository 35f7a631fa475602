package dev.kpart.cli.internal;

import dev.kpart.internal.ProfileList;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import java.io.File;
import java.util.Objects;

/** The saved profiles as blocks. */
final class ProfilesLayout {
  private ProfilesLayout() {}

  static Layout of(ProfileList list) {
    Layout out = new Layout();
    if (list.profiles().isEmpty()) {
      out.text(
              "There are no profiles. To make one, save a cluster's client properties, with its"
                  + " bootstrap.servers, as:")
          .line("  " + list.directory() + File.separator + "NAME.properties");
      return out;
    }
    out.text(Words.count(list.profiles().size(), "profile") + " in " + list.directory());
    for (ProfileList.Profile profile : list.profiles()) {
      out.blank().text(profile.name() + (profile.selected() ? " (selected by KPART_PROFILE)" : ""));
      if (profile.protocol() != null) {
        out.indented(
                2,
                Objects.requireNonNullElse(profile.bootstrap(), "no bootstrap.servers")
                    .replace(",", ", "))
            .indented(
                2,
                profile.protocol()
                    + (profile.mechanism() == null ? "" : " with " + profile.mechanism()));
      }
      if (profile.schemaRegistry() != null) {
        out.indented(2, "schema registry " + profile.schemaRegistry());
      }
      if (profile.problem() != null) {
        out.labelled("WARN", Tone.WARN, profile.problem());
      }
    }
    return out;
  }
}
