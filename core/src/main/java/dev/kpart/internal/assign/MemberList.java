package dev.kpart.internal.assign;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The members that a user describes, and the configuration that follows from each description. */
public final class MemberList {
  /** Java's default client id is the same in every process with one consumer in the group. */
  private static final String SHARED_CLIENT_ID = "consumer";

  private final Map<String, Set<String>> named = new LinkedHashMap<>();
  private int unnamed;
  private boolean isStatic;

  public void addUnnamed(int count) {
    if (count < 1) {
      throw new BadInputException(
          "The number of consumers must be at least 1, but is " + count + ".");
    }
    Limits.checkMembers((long) unnamed + count + named.size());
    unnamed += count;
  }

  public void add(String name, Collection<String> topics) {
    if (name.isBlank()) {
      throw new BadInputException("A member needs a name, as in billing=orders+payments.");
    }
    if (named.putIfAbsent(name, new TreeSet<>(topics)) != null) {
      throw new BadInputException(
          "Member " + Key.of(name).quoted() + " is listed twice; give each its own name.");
    }
    Limits.checkMembers((long) unnamed + named.size());
  }

  /** Adds a member written as NAME or NAME=TOPIC+TOPIC. */
  public void add(String description) {
    List<String> words = Arrays.stream(description.split("[=:+,]", -1)).map(String::strip).toList();
    add(words.get(0), words.subList(1, words.size()));
  }

  public void setStatic(boolean isStatic) {
    this.isStatic = isStatic;
  }

  boolean isStatic() {
    return isStatic;
  }

  public boolean isEmpty() {
    return unnamed == 0 && named.isEmpty();
  }

  /** The members, reading these topics. Unnamed ones are numbered past the names already taken. */
  List<Participant> participants(Set<String> allTopics, Set<String> taken) {
    Set<String> everything = new TreeSet<>(allTopics);
    List<Participant> participants = new ArrayList<>();
    named.forEach(
        (name, topics) -> {
          topics.forEach(topic -> requireTopic(topic, everything));
          participants.add(
              new Participant(
                  name, name, isStatic ? name : null, topics.isEmpty() ? everything : topics));
        });
    Stream.iterate(1, number -> number + 1)
        .map(number -> "consumer-" + number)
        .filter(name -> !named.containsKey(name) && !taken.contains(name))
        .limit(unnamed)
        .forEach(
            name ->
                participants.add(
                    new Participant(name, SHARED_CLIENT_ID, isStatic ? name : null, everything)));
    return participants;
  }

  static void requireTopic(String topic, Set<String> topics) {
    if (!topics.contains(topic)) {
      throw new BadInputException(
          "There is no topic %s here; the topics are %s."
              .formatted(Key.of(topic).quoted(), Words.list(List.copyOf(topics), 10)));
    }
  }
}
