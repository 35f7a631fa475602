package dev.kpart.cluster.internal.assign;

import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;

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
                    "Unknown assignor "
                        + Key.of(name).quoted()
                        + "; use one of "
                        + String.join(", ", names())
                        + "."));
  }

  static Optional<Assignor> find(String name) {
    return Arrays.stream(values())
        .filter(a -> a.label().replace("-", "").equalsIgnoreCase(name.replace("-", "")))
        .findFirst();
  }

  String label() {
    return Words.of(this);
  }

  boolean runsInBroker() {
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
  String setting() {
    String classic = "partition.assignment.strategy=";
    return switch (this) {
      case RANGE -> classic + RangeAssignor.class.getName();
      case ROUNDROBIN -> classic + RoundRobinAssignor.class.getName();
      case STICKY -> classic + StickyAssignor.class.getName();
      case COOPERATIVE_STICKY -> classic + CooperativeStickyAssignor.class.getName();
      case UNIFORM -> "group.remote.assignor=uniform";
      case SERVER_RANGE -> "group.remote.assignor=range";
    };
  }

  Protocol newProtocol() {
    return switch (this) {
      case RANGE -> new ClassicProtocol(RangeAssignor::new);
      case ROUNDROBIN -> new ClassicProtocol(RoundRobinAssignor::new);
      case STICKY -> new ClassicProtocol(StickyAssignor::new);
      case COOPERATIVE_STICKY -> new ClassicProtocol(CooperativeStickyAssignor::new);
      case UNIFORM -> new ConsumerProtocol(new UniformAssignor());
      case SERVER_RANGE ->
          new ConsumerProtocol(new org.apache.kafka.coordinator.group.assignor.RangeAssignor());
    };
  }
}
