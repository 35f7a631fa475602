package dev.kpart.internal.forecast;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.table.Source;
import java.util.List;

/** Says what a forecast of skew or growth rests on. */
public final class ForecastNotes {
  private ForecastNotes() {}

  public static List<Finding> ofCount(ForecastAssumptions assumptions, Source source) {
    if (source.partitions() != null || !assumptions.observed()) {
      return List.of();
    }
    return List.of(
        assumptions.countKnown()
            ? ForecastCode.COUNT_INFERRED.info(
                "The count of "
                    + Words.count(assumptions.partitions(), "partition")
                    + " is inferred from the keys.",
                null)
            : ForecastCode.COUNT_UNKNOWN.warning(
                "The dump does not show its partition count. It has at least %s, which is taken here; empty partitions above that cannot be seen."
                    .formatted(assumptions.partitions()),
                Prose.of("Give the count with %s.", Flag.PARTITIONS)));
  }

  public static List<Finding> ofScheme(ForecastAssumptions assumptions) {
    Scheme scheme = assumptions.scheme();
    String seen = Words.list(assumptions.seen());
    return switch (assumptions.origin()) {
      case GIVEN -> List.of();
      case GIVEN_BUT_NOT_SEEN ->
          List.of(
              ForecastCode.SCHEME_DIFFERS
                  .warning(
                      "The records were placed by %s, not %s.".formatted(seen, scheme),
                      Prose.of(
                          "%s to plan for the scheme in use.", Flag.SCHEME.without("Leave out")))
                  .about(scheme));
      case ASSUMED ->
          List.of(
              ForecastCode.SCHEME_ASSUMED.warning(
                  "The producers' scheme cannot be told from these records. The forecast assumes"
                      + " murmur2, Java's default, and is wrong for any other.",
                  Prose.of("Name the scheme or the client with %s.", Flag.SCHEME)));
      // Java's default is what everyone takes for granted.
      case INFERRED ->
          scheme.equals(Schemes.MURMUR2)
              ? List.of()
              : List.of(
                  ForecastCode.SCHEME_INFERRED
                      .info(
                          "The forecast is for %s (%s), which fits where the keys are."
                              .formatted(scheme, scheme.usedBy()),
                          null)
                      .about(scheme));
      case LAST_OF_SEVERAL, BUSIEST_OF_SEVERAL ->
          List.of(
              AuditCode.MIXED_SCHEMES.warning(
                  "The records were placed by %s. The forecast is for %s alone%s."
                      .formatted(
                          seen,
                          scheme,
                          assumptions.origin() == ForecastAssumptions.SchemeOrigin.LAST_OF_SEVERAL
                              ? ", the only one that has written lately"
                              : ""),
                  Prose.of("Run 'kpart audit' first, or choose one with %s.", Flag.SCHEME)));
    };
  }

  public static List<Finding> ofRivals(List<Scheme> parted, Scheme scheme, String where) {
    return parted.isEmpty()
        ? List.of()
        : List.of(
            ForecastCode.SCHEME_AMBIGUOUS
                .warning(
                    "The records fit %s as well as %s, but would be placed differently %s. The forecast is for %2$s, the commonest."
                        .formatted(Words.list(parted), scheme, where),
                    Prose.of(
                        "Name the producers' scheme with %s; 'kpart clients' lists them.",
                        Flag.SCHEME))
                .about(scheme));
  }
}
