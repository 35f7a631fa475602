package dev.kpart.internal.origins;

import static java.util.Objects.requireNonNull;

import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.writers.WriterInference;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes origins of tallies, and folds those that are alike into a readable few. */
final class OriginList {
  /** Of more origins that are alike, only their sum is listed. */
  private static final int MOST_PRODUCERS_ALIKE = 3;

  private static final int MOST_VALUES_ALIKE = 20;
  private static final Pattern INSTANCE_NUMBER =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\d+");
  private static final Comparator<Origin> WORST_FIRST =
      Comparator.<Origin>comparingLong(origin -> -origin.misplacedRecords())
          .thenComparingLong(origin -> -origin.records())
          .thenComparing(origin -> String.valueOf(origin.id()));

  private final WriterInference writers;
  private final @Nullable Judge judge;
  private final Set<Scheme> sure;

  /** There is no judge if the records were only counted. */
  OriginList(WriterInference writers, @Nullable Judge judge) {
    this.writers = writers;
    this.judge = judge;
    sure = writers.sure().stream().map(InferredWriter::scheme).collect(Collectors.toSet());
  }

  List<Origin> of(Map<OriginId, OriginTally> tallies, Map<Long, String> transactionalIds) {
    return tallies.entrySet().stream()
        .map(
            one ->
                origin(
                    one.getKey(),
                    1,
                    one.getKey() instanceof OriginId.Producer producer
                        ? transactionalIds.get(producer.id())
                        : null,
                    one.getValue()))
        .sorted(WORST_FIRST)
        .collect(
            Collectors.groupingBy(OriginList::likeness, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(alike -> folded(alike, tallies))
        .sorted(WORST_FIRST)
        .toList();
  }

  Origin origin(
      @Nullable OriginId id, long members, @Nullable String transactionalId, OriginTally tally) {
    Scheme scheme = scheme(tally, tally.misplaced > 0 ? tally.misfitsOfMisplaced : tally.misfits);
    return new Origin(
        id,
        members,
        transactionalId,
        tally.clientHint,
        scheme,
        scheme != null && scheme.equals(scheme(tally, tally.misfits)),
        scheme != null && id != null && id.isOneWriter() && isFixed(tally, scheme),
        tally.records,
        tally.misplaced,
        instant(tally.lastMisplaced),
        tally.lastTime < 0 ? null : instant(tally.firstTime),
        instant(tally.lastTime));
  }

  /** A service that has written both ways at once may still have an old instance running. */
  private boolean isFixed(OriginTally tally, Scheme wrong) {
    return tally.lastMisplaced >= 0
        && tally.lastSurelyRight > tally.lastMisplaced
        && (tally.firstSurelyRight > tally.lastMisplaced
            || tally.surelyRightDuringMisplacing == 0
            || writers.list().stream().noneMatch(writer -> writer.active() && writer.fits(wrong)));
  }

  /** Returns the one sure writer that is not among the misfits. */
  private @Nullable Scheme scheme(OriginTally tally, long misfits) {
    if (judge == null) {
      return sure.size() == 1 && writers.unexplainedKeys() == 0 && writers.totals.nullKeys == 0
          ? sure.iterator().next()
          : null;
    }
    List<Judge.Placement> fitting =
        judge.fitting(misfits).stream().filter(Judge.Placement::seen).toList();
    Scheme scheme = fitting.size() == 1 && tally.keyed > 0 ? fitting.get(0).scheme() : null;
    return sure.contains(scheme) ? scheme : null;
  }

  private Stream<Origin> folded(List<Origin> alike, Map<OriginId, OriginTally> tallies) {
    boolean values = alike.get(0).id() instanceof OriginId.Value;
    if (alike.size() <= (values ? MOST_VALUES_ALIKE : MOST_PRODUCERS_ALIKE)) {
      return alike.stream();
    }
    // A value is worth seeing by itself, while one producer id of many says nothing.
    int listed = values ? MOST_VALUES_ALIKE - 1 : 0;
    OriginTally rest = new OriginTally();
    alike.stream()
        .skip(listed)
        .forEach(origin -> rest.merge(requireNonNull(tallies.get(origin.id()))));
    return Stream.concat(
        alike.stream().limit(listed),
        Stream.of(
            origin(
                null,
                alike.size() - listed,
                withoutNumbers(alike.get(0).transactionalId()),
                rest)));
  }

  private static List<@Nullable Object> likeness(Origin origin) {
    return Arrays.asList(
        requireNonNull(origin.id()).getClass(),
        origin.id() instanceof OriginId.Value ? null : origin.clientHint(),
        withoutNumbers(origin.transactionalId()),
        origin.scheme(),
        origin.misplacedRecords() > 0);
  }

  private static @Nullable String withoutNumbers(@Nullable String transactionalId) {
    return transactionalId == null
        ? null
        : INSTANCE_NUMBER.matcher(transactionalId).replaceAll("*");
  }

  private static @Nullable Instant instant(long time) {
    return time < 0 ? null : Instant.ofEpochMilli(time);
  }
}
