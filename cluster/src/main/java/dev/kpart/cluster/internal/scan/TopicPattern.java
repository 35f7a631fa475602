package dev.kpart.cluster.internal.scan;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.BadInputException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** What -t takes: a topic's name, or else a regular expression, which no topic can be called. */
public final class TopicPattern {
  private static final Pattern TOPIC_NAME = Pattern.compile("[\\w.-]+");

  private TopicPattern() {}

  /** The one topic named, or in order all but internal ones whose whole name matches. Not empty. */
  public static List<String> topics(Connection connection, String nameOrPattern) {
    if (TOPIC_NAME.matcher(nameOrPattern).matches()) {
      return List.of(nameOrPattern);
    }
    String shown = Key.of(nameOrPattern).quoted();
    Pattern pattern;
    try {
      pattern = Pattern.compile(nameOrPattern);
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          shown
              + " is neither a topic's name nor a regular expression ("
              + e.getDescription()
              + "); '.*' matches every topic.",
          e);
    }
    List<String> topics =
        connection.await("list the topics", connection.admin().listTopics().names()).stream()
            .filter(pattern.asMatchPredicate())
            .filter(name -> !name.startsWith(TopicInfo.STATE_PREFIX))
            .filter(name -> !name.startsWith(TopicInfo.PLAIN_STATE_PREFIX))
            .sorted()
            .toList();
    if (topics.isEmpty()) {
      throw new BadInputException(
          "No topic that this principal may see matches "
              + shown
              + "; the expression must match the whole name, as in 'orders.*'.");
    }
    return topics;
  }
}
