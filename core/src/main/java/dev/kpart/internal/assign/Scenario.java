package dev.kpart.internal.assign;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Turns words such as "join:2,rolling-restart" into events, the same for every assignor. */
final class Scenario {
  private static final Pattern COUNT = Pattern.compile("[+-]?\\d+");

  private final Map<String, Integer> topics;
  private final Map<String, Participant> present = new LinkedHashMap<>();
  private final Set<String> namesUsed = new HashSet<>();
  private final Set<Set<String>> subscriptions = new HashSet<>();
  private final List<Event> events = new ArrayList<>();
  private final boolean joinersAreStatic;
  private int mostMembers;

  private Scenario(Map<String, Integer> topics, List<Participant> members) {
    this.topics = new TreeMap<>(topics);
    joinersAreStatic = members.stream().allMatch(Participant::isStatic);
    members.forEach(this::admit);
    checkWork();
  }

  static List<Event> parse(String text, Map<String, Integer> topics, List<Participant> members) {
    Scenario scenario = new Scenario(topics, members);
    for (String step : text.split("[,;\\s]+", -1)) {
      if (!step.isEmpty()) {
        scenario.read(step);
      }
    }
    return scenario.events;
  }

  private void read(String step) {
    String[] parts = step.split("[:=]", 2);
    String word = parts[0].toLowerCase(Locale.ROOT).replace('_', '-');
    String argument = parts.length == 2 ? parts[1] : "";
    boolean slow = word.startsWith("slow-");
    switch (word) {
      case "join" -> join(argument);
      case "leave" -> leave(argument);
      case "restart", "slow-restart" ->
          restart(argument.isEmpty() ? present.values().iterator().next() : member(argument), slow);
      case "rolling-restart", "slow-rolling-restart", "rolling" -> {
        if (!argument.isEmpty()) {
          throw new BadInputException(
              word + " takes no argument; for one member use restart:NAME.");
        }
        present.values().forEach(member -> restart(member, slow));
      }
      case "add-partitions", "add-partition", "grow" -> addPartitions(argument);
      default ->
          throw new BadInputException(
              "Unknown scenario step "
                  + Key.of(step).quoted()
                  + "; use join, leave, restart, rolling-restart, slow-restart,"
                  + " slow-rolling-restart or add-partitions, separated by commas, as in"
                  + " join:2,leave:consumer-1.");
    }
  }

  private void join(String argument) {
    MemberList joiners = new MemberList();
    joiners.setStatic(joinersAreStatic);
    if (isCount(argument)) {
      joiners.addUnnamed(count(argument));
    } else {
      joiners.add(argument);
    }
    for (Participant member : joiners.participants(topics.keySet(), namesUsed)) {
      if (present.containsKey(member.name())) {
        throw new BadInputException(
            Key.of(member.name()).quoted()
                + " is already in the group; join under another name, or restart it.");
      }
      admit(member);
      add(new Event.Start(member, false));
    }
  }

  private void leave(String argument) {
    boolean byCount = isCount(argument) && !present.containsKey(argument);
    for (int left = byCount ? count(argument) : 1; left > 0; left--) {
      Participant member =
          byCount ? List.copyOf(present.values()).get(present.size() - 1) : member(argument);
      if (present.size() == 1) {
        throw new BadInputException(
            "The scenario would leave the group without members; let one join first.");
      }
      present.remove(member.name());
      add(new Event.Stop(member, true));
      if (member.isStatic()) {
        add(new Event.Expire(member));
      }
    }
  }

  private void restart(Participant member, boolean slow) {
    add(new Event.Stop(member, false));
    if (slow && member.isStatic()) {
      add(new Event.Expire(member));
    }
    add(new Event.Start(member, true));
  }

  private void addPartitions(String argument) {
    String[] parts = argument.split("[:=]", 2);
    boolean everyTopic = isCount(argument);
    if (!everyTopic) {
      MemberList.requireTopic(parts[0], topics.keySet());
    }
    int added = count(everyTopic ? argument : parts.length == 2 ? parts[1] : "");
    List<String> grown = everyTopic ? List.copyOf(topics.keySet()) : List.of(parts[0]);
    grown.forEach(topic -> topics.merge(topic, added, Integer::sum));
    Limits.checkTopics(topics);
    String text =
        grown.size() == 1
            ? grown.get(0) + " grows to " + topics.get(grown.get(0))
            : "each topic grows by " + added;
    add(new Event.Grow(Map.copyOf(topics), text));
  }

  private Participant member(String name) {
    Participant member = present.get(name);
    if (member == null) {
      throw new BadInputException(
          "There is no member %s at that step; the members are %s."
              .formatted(Key.of(name).quoted(), Words.list(List.copyOf(present.keySet()), 10)));
    }
    return member;
  }

  private void admit(Participant member) {
    present.put(member.name(), member);
    namesUsed.add(member.name());
    subscriptions.add(member.topics());
    mostMembers = Math.max(mostMembers, present.size());
  }

  private void add(Event event) {
    events.add(event);
    checkWork();
  }

  private void checkWork() {
    Limits.checkWork(events.size() + 1L, mostMembers, topics, subscriptions.size() > 1);
  }

  private static boolean isCount(String argument) {
    return argument.isEmpty() || COUNT.matcher(argument).matches();
  }

  private static int count(String argument) {
    if (!argument.matches("|\\+?0*[1-9]\\d{0,3}")) {
      throw new BadInputException(
          "A count in a scenario must be from 1 to 9,999, but is "
              + Key.of(argument).quoted()
              + ".");
    }
    return argument.isEmpty() ? 1 : Integer.parseInt(argument);
  }
}
