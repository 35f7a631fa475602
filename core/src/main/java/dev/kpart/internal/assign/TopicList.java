package dev.kpart.internal.assign;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Topics as a user writes them: orders:12, or a bare name.
 *
 * @param uncounted the bare names, whose counts must be looked up
 */
public record TopicList(Map<String, Integer> counts, List<String> uncounted) {
  private static final Pattern TOPIC = Pattern.compile("([^:=]+)(?:[:=]\\s*(-?\\d{1,9}))?");

  public static TopicList parse(List<String> topics) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    List<String> uncounted = new ArrayList<>();
    for (String text : topics) {
      Matcher topic = TOPIC.matcher(text.strip());
      if (!topic.matches()) {
        throw new BadInputException(
            "Write each topic as NAME:PARTITIONS, such as orders:12, not "
                + Key.of(text).quoted()
                + ".");
      }
      String name = topic.group(1).strip();
      if (counts.containsKey(name) || uncounted.contains(name)) {
        throw new BadInputException(
            "Topic " + Key.of(name).quoted() + " is listed twice; list it once.");
      }
      if (topic.group(2) == null) {
        uncounted.add(name);
      } else {
        counts.put(name, Integer.valueOf(topic.group(2)));
      }
    }
    return new TopicList(counts, uncounted);
  }
}
