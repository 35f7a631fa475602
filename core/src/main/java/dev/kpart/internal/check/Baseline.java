package dev.kpart.internal.check;

import dev.kpart.Scheme;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.writers.Expectation;
import dev.kpart.internal.writers.KnownWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a team has reviewed and accepted. Everything is sorted, so that equal ones look the same.
 */
public record Baseline(List<Topic> topics, List<Group> groups) {
  public static final Baseline NONE = new Baseline(List.of(), List.of());

  /**
   * A topic, with its writers and the forms of its keys if they could be told.
   *
   * @param main the writer that the others were judged by
   */
  public record Topic(
      String topic,
      int partitions,
      List<KnownWriter> writers,
      @Nullable KnownWriter main,
      Set<KeyForm> keyForms,
      List<Accepted> findings) {
    public Topic {
      findings = Accepted.sorted(findings);
    }

    /** Returns the entry of a topic of which nothing is known. */
    public static Topic unknown(String topic, int partitions) {
      return new Topic(topic, partitions, List.of(), null, Set.of(), List.of());
    }

    public Expectation expectation(@Nullable Scheme named) {
      return new Expectation(named, writers, main);
    }

    public boolean hadKeys() {
      return !writers.isEmpty() || keyForms.stream().anyMatch(form -> form != KeyForm.NONE);
    }

    /** Without its forms, a topic with many records that had no key has accepted them. */
    public boolean hadOnlyKeys() {
      return hadKeys()
          && (keyForms.isEmpty()
              ? findings.stream().noneMatch(one -> one.code().equals(AuditCode.NULL_KEYS.code()))
              : !keyForms.contains(KeyForm.NONE));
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

  /** Returns what it says of a topic's writers, beside the scheme that was named, if any. */
  public Expectation expectation(String name, @Nullable Scheme named) {
    return topic(name).map(topic -> topic.expectation(named)).orElse(Expectation.of(named));
  }

  public List<Accepted> ofGroup(String name) {
    return groups.stream()
        .filter(group -> group.group.equals(name))
        .flatMap(group -> group.findings.stream())
        .toList();
  }

  /** Lists what it accepts, a line for each finding. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    topics.forEach(topic -> topic.findings.forEach(one -> lines.add(one.line(topic.topic))));
    groups.forEach(
        group -> group.findings.forEach(one -> lines.add(one.line("group " + group.group))));
    return lines;
  }
}
