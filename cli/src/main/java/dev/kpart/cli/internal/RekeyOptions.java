package dev.kpart.cli.internal;

import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give a migration's records another key. */
final class RekeyOptions {
  private enum Spelling {
    NEWEST,
    OLDEST
  }

  @Option(
      names = "--rekey",
      paramLabel = "canonical|FIELD",
      description =
          "Merge each key's spellings into one, or key by header:NAME, value:/json/pointer or"
              + " key:/json/pointer.")
  private @Nullable String by;

  @Option(
      names = "--spelling",
      paramLabel = "WHICH",
      description = "With --rekey canonical, the spelling to keep: newest (default) or oldest.")
  private @Nullable Spelling spelling;

  @Option(
      names = "--newest-wins",
      description =
          "With --rekey canonical, also merge a deleted spelling with a live one, by time.")
  private boolean newestWins;

  Request.@Nullable Rekey rekey() {
    boolean isCanonical = Rekeying.CANONICAL.equals(by);
    if (!isCanonical && (spelling != null || newestWins)) {
      throw new BadInputException("--spelling and --newest-wins need --rekey canonical.");
    }
    if (by != null && !isCanonical && RecordFields.parse(by, null).isSecret()) {
      throw new BadInputException(
          "The name of that field suggests a secret, and keys are shown in reports; choose another"
              + " for --rekey.");
    }
    return by == null ? null : new Request.Rekey(by, spelling == Spelling.OLDEST, newestWins);
  }
}
