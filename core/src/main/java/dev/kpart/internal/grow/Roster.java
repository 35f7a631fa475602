package dev.kpart.internal.grow;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.MemberReport;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The latest report of each producer with the plug-in. Times are by the broker's clock. */
public final class Roster {
  /** Three reports have been missed. */
  private static final long SILENCE_MILLIS = 10_000;

  /** A report, and when it was appended. */
  public record Heard(MemberReport report, long time) {
    public long expiry() {
      return time + report.expiryMillis;
    }

    public boolean isSilent(long now) {
      return now - time > SILENCE_MILLIS;
    }
  }

  private final Map<Long, Heard> members = new TreeMap<>();

  /** Takes a record. A report that was sent twice may arrive after a later one. */
  public void apply(String line, long time) {
    MemberReport.parse(line)
        .ifPresent(
            report ->
                members.merge(
                    report.id,
                    new Heard(report, time),
                    (old, next) -> next.report.sequence < old.report.sequence ? old : next));
  }

  /** Returns those of whom a send to one of these topics may still succeed. */
  public List<Heard> writers(Collection<String> topics, long now) {
    return members.values().stream()
        .filter(heard -> heard.report.expiryMillis > 0 && heard.expiry() > now)
        .filter(heard -> !Collections.disjoint(heard.report.topics, topics))
        .toList();
  }

  /** Returns whether a record's header is that of a member which would be held, or has closed. */
  public boolean issued(long stamp, String topic, long now) {
    Heard heard = members.get(stamp - HandoverProtocol.stamp(0, topic));
    // One that writes to an unreported topic, or after it has expired, is cut off.
    return heard != null
        && heard.report.topics.contains(topic)
        && (heard.expiry() > now || heard.report.expiryMillis < HandoverProtocol.EXPIRY_MILLIS);
  }
}
