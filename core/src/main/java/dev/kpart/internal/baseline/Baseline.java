package dev.kpart.internal.baseline;

import dev.kpart.internal.writers.KnownWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a team has reviewed and accepted. Everything is sorted, so that equal ones look the same.
 */
public record Baseline(List<Topic> topics, List<Group> groups) {
  public static final Baseline NONE = new Baseline(List.of(), List.of());

  /** A topic, with its writers if they could be told. */
  public record Topic(
      String topic, int partitions, List<KnownWriter> writers, List<Accepted> findings) {
    public Topic {
      findings = Accepted.sorted(findings);
    }
  }

  public record Group(String group, List<Accepted> findings) {
    public Group {
      findings = Accepted.sorted(findings);
    }
  }

  public Baseline {
    topics = topics.stream().sorted(Comparator.comparing(Topic::topic)).toList();
    groups = groups.stream().sorted(Comparator.comparing(Group::group)).toList();
  }

  public Optional<Topic> topic(String name) {
    return topics.stream().filter(topic -> topic.topic.equals(name)).findFirst();
  }

  public List<KnownWriter> writersOf(String topic) {
    return topic(topic).map(Topic::writers).orElse(List.of());
  }

  public List<Accepted> ofTopic(String name) {
    return topic(name).map(Topic::findings).orElse(List.of());
  }

  public List<Accepted> ofGroup(String name) {
    return groups.stream()
        .filter(group -> group.group.equals(name))
        .flatMap(group -> group.findings.stream())
        .toList();
  }
}
