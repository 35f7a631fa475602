package dev.kpart.internal.capacity;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.groups.GroupNotes;
import dev.kpart.internal.lag.LagReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many records a second one consumer handles.
 *
 * @param group the one in which it was measured, if it was
 * @param isLowerBound whether the consumers had time to spare, or spent some on other topics
 */
public record ConsumerRate(double perSecond, @Nullable String group, boolean isLowerBound) {
  /** With fewer commits, the rate depends on where in their interval the observation began. */
  private static final int FEWEST_COMMITS = 2;

  public static ConsumerRate given(double perSecond) {
    if (!(perSecond > 0) || Double.isInfinite(perSecond)) {
      throw new BadInputException(
          Prose.of(
              "%s takes the records a second that one consumer handles, above 0.",
              Flag.CONSUMER_RATE));
    }
    return new ConsumerRate(perSecond, null, false);
  }

  /** A member that is behind works as fast as it can. Any other shows only the least it can do. */
  public static ConsumerRate measured(LagReport group, String topic) {
    String name = GroupNotes.shown(group.group());
    if (group.partitions().stream().noneMatch(p -> p.topic().equals(topic))) {
      throw new BadInputException(
          "Group " + name + " does not read " + topic + "; check both names.");
    }
    if ("share".equals(group.protocol())) {
      throw new BadInputException(
          name + " is a share group, whose members share partitions; add members, not partitions.");
    }
    List<Double> flatOut = new ArrayList<>();
    double most = 0;
    for (LagReport.Member member : group.members()) {
      List<LagReport.Partition> own =
          group.partitions().stream().filter(p -> member.memberId().equals(p.memberId())).toList();
      List<LagReport.Partition> here = own.stream().filter(p -> p.topic().equals(topic)).toList();
      double rate = here.stream().mapToDouble(p -> requireNonNullElse(p.outRate(), 0.0)).sum();
      if (member.commits() >= FEWEST_COMMITS && rate > 0) {
        most = Math.max(most, rate);
        if (here.stream().anyMatch(p -> p.state() == LagReport.State.BEHIND)
            && own.stream()
                .allMatch(
                    p -> p.topic().equals(topic) || requireNonNullElse(p.outRate(), 0.0) == 0)) {
          flatOut.add(rate);
        }
      }
    }
    if (most == 0) {
      throw new BadInputException(
          Prose.of(
              "No member of group %s was seen to commit steadily on %s, so its rate cannot be"
                  + " measured. Try again under load, or %s.",
              name, topic, Flag.CONSUMER_RATE.after("give")));
    }
    Collections.sort(flatOut);
    return flatOut.isEmpty()
        ? new ConsumerRate(most, name, true)
        : new ConsumerRate(flatOut.get((flatOut.size() - 1) / 2), name, false);
  }
}
