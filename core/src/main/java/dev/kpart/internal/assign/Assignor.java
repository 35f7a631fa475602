package dev.kpart.internal.assign;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The assignors that Kafka ships: four in the classic consumer, two in the broker. */
public enum Assignor {
  RANGE,
  ROUNDROBIN,
  STICKY,
  COOPERATIVE_STICKY,
  UNIFORM,
  SERVER_RANGE;

  public static List<String> names() {
    return Arrays.stream(values()).map(Assignor::label).toList();
  }

  /** Takes the name in any case, with or without dashes, or the name of Kafka's class. */
  public static Assignor named(String name) {
    return find(name.replaceAll(".*\\.|Assignor$", ""))
        .orElseThrow(
            () ->
                new BadInputException(
                    "Unknown assignor %s; use one of %s."
                        .formatted(Key.of(name).quoted(), String.join(", ", names()))));
  }

  static Optional<Assignor> find(String name) {
    return Arrays.stream(values())
        .filter(a -> a.label().replace("-", "").equalsIgnoreCase(name.replace("-", "")))
        .findFirst();
  }

  public String label() {
    return Words.of(this);
  }

  public boolean runsInBroker() {
    return this == UNIFORM || this == SERVER_RANGE;
  }

  boolean splitsEachTopic() {
    return this == RANGE || this == SERVER_RANGE;
  }

  /** Whether the result depends on earlier owners, and so on the order in which members joined. */
  boolean remembersOwners() {
    return this == STICKY || this == COOPERATIVE_STICKY || this == UNIFORM;
  }

  /** The Java consumer's setting that selects it, within its protocol. */
  public String setting() {
    String classic = "partition.assignment.strategy=org.apache.kafka.clients.consumer.";
    return switch (this) {
      case RANGE -> classic + "RangeAssignor";
      case ROUNDROBIN -> classic + "RoundRobinAssignor";
      case STICKY -> classic + "StickyAssignor";
      case COOPERATIVE_STICKY -> classic + "CooperativeStickyAssignor";
      case UNIFORM -> "group.remote.assignor=uniform";
      case SERVER_RANGE -> "group.remote.assignor=range";
    };
  }
}
