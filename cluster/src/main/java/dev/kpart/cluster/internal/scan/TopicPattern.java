package dev.kpart.cluster.internal.scan;

import dev.kpart.Key;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.handover.HandoverProtocol;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.clients.admin.ListTopicsOptions;

/** What -t takes: a topic's name, or else a regular expression, which no topic can be called. */
public final class TopicPattern implements Predicate<String> {
  private static final Pattern TOPIC_NAME = Pattern.compile("[\\w.-]+");

  private final String text;
  private final Predicate<String> included;
  private final Predicate<String> excluded;

  /** Stands for what {@code text} names, without what any of {@code excluded} does. */
  public TopicPattern(String text, List<String> excluded) {
    this.text = text;
    this.included = matcher(text);
    this.excluded =
        excluded.stream().map(TopicPattern::matcher).reduce(name -> false, Predicate::or);
  }

  /** The one topic named, or in order all but internal ones whose whole name matches. Not empty. */
  public static List<String> topics(Connection connection, String nameOrPattern) {
    return new TopicPattern(nameOrPattern, List.of()).topics(connection);
  }

  /** The same for this pattern. */
  public List<String> topics(Connection connection) {
    List<String> listed = isName() ? List.of(text) : List.copyOf(connection.topicNames());
    List<String> topics = listed.stream().filter(this).sorted().toList();
    if (topics.isEmpty()) {
      throw new BadInputException(
          listed.stream().anyMatch(included.and(excluded))
              ? Prose.of("%s leaves no topic; make it narrower.", Flag.EXCLUDE)
              : listed.isEmpty()
                  ? "The cluster has no topic that this principal may see."
                  : "No topic that this principal may see matches "
                      + Key.of(text).quoted()
                      + "; the expression must match the whole name, as in 'orders.*'.");
    }
    return topics;
  }

  /** Returns the topic's name, unless this is a regular expression. */
  public Optional<String> name() {
    return isName() ? Optional.of(text) : Optional.empty();
  }

  @Override
  public boolean test(String topic) {
    boolean isState =
        topic.startsWith(TopicInfo.STATE_PREFIX)
            || topic.startsWith(TopicInfo.PLAIN_STATE_PREFIX)
            || topic.startsWith(HandoverProtocol.COMMANDS);
    return included.test(topic) && !excluded.test(topic) && (isName() || !isState);
  }

  /** Returns those that exist now, which may be none. */
  public List<String> listed(Connection connection) {
    return connection
        .await(
            "list the topics",
            connection.admin().listTopics(new ListTopicsOptions().listInternal(isName())).names())
        .stream()
        .filter(this)
        .toList();
  }

  private boolean isName() {
    return TOPIC_NAME.matcher(text).matches();
  }

  private static Predicate<String> matcher(String text) {
    try {
      return TOPIC_NAME.matcher(text).matches()
          ? text::equals
          : Pattern.compile(text).asMatchPredicate();
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          Key.of(text).quoted()
              + " is neither a topic's name nor a regular expression ("
              + e.getDescription()
              + "); '.*' matches every topic.",
          e);
    }
  }
}
