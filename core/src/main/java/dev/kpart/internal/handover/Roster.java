package dev.kpart.internal.handover;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The latest report of each producer with the plug-in. Times are by the broker's clock. */
public final class Roster {
  /** A report, and when it was appended. */
  public record Heard(MemberReport report, long time) {
    public long expiry() {
      return time + report.expiryMillis();
    }
  }

  private final Map<Long, Heard> members = new TreeMap<>();

  /** Takes a record. A report that was sent twice may arrive after a later one. */
  public void apply(String line, long time) {
    MemberReport.parse(line)
        .ifPresent(
            report ->
                members.merge(
                    report.id(),
                    new Heard(report, time),
                    (old, next) -> next.report.sequence() < old.report.sequence() ? old : next));
  }

  /** Returns those of whom a send to one of these topics may still succeed. */
  public List<Heard> writers(Collection<String> topics, long now) {
    return members.values().stream()
        .filter(heard -> heard.report.expiryMillis() > 0 && heard.expiry() > now)
        .filter(heard -> !Collections.disjoint(heard.report.topics(), topics))
        .toList();
  }

  /** Returns whether a record's header is that of a member, past or present. */
  public boolean issued(long stamp, String topic) {
    return members.containsKey(stamp - HandoverProtocol.stamp(0, topic));
  }
}
