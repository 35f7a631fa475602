package dev.kpart.internal.assign;

import java.util.List;
import java.util.Map;

/** One change to a group, after which it settles. */
sealed interface Event {
  String text();

  static <E extends Event> List<E> only(Class<E> kind, List<Event> events) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** A member joins, or comes back from a restart. */
  record Start(Participant member, boolean again) implements Event {
    @Override
    public String text() {
      return member.name() + (again ? " starts again" : " joins");
    }
  }

  /** A member closes. A dynamic one leaves the group; a static one keeps its owner. */
  record Stop(Participant member, boolean forGood) implements Event {
    @Override
    public String text() {
      return member.name() + (forGood && !member.isStatic() ? " leaves" : " stops");
    }
  }

  /** The broker gives up on a static member that has stopped. */
  record Expire(Participant member) implements Event {
    @Override
    public String text() {
      return member.name() + " times out";
    }
  }

  /** Topics get more partitions; the counts are those of all topics afterwards. */
  record Grow(Map<String, Integer> topics, String text) implements Event {}
}
