package dev.kpart.internal.find;

import dev.kpart.Finding;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.ReadCode;
import java.util.List;

/**
 * One search of every topic that a regular expression matches.
 *
 * @param matched how many records were found in all
 * @param topics those that could be read, whether they have a match or not
 * @param findings one for each that could not
 */
public record TopicsSearched(long matched, List<FindReport> topics, List<Finding> findings) {
  public TopicsSearched(List<FindReport> topics, List<Finding> findings) {
    this(topics.stream().mapToLong(FindReport::matched).sum(), topics, findings);
  }

  public static Finding unreadable(String topic, RuntimeException why) {
    return ReadCode.UNREADABLE
        .warning(Prose.of("%s was not searched. %s", topic, why), null)
        .about(topic);
  }
}
