package dev.kpart.cluster;

import dev.kpart.cluster.internal.assign.Assignments;
import dev.kpart.internal.assign.Assignor;
import dev.kpart.internal.assign.MemberList;
import dev.kpart.plan.AssignReport;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Shows who would read what in a consumer group, by running Kafka's own assignors. Nothing connects
 * to a cluster, and racks are not considered. Not thread-safe.
 *
 * <pre>{@code
 * AssignReport report =
 *     AssignmentSimulation.of(Map.of("orders", 12)).consumers(3).scenario("join").run();
 * }</pre>
 *
 * <p>It takes up to 1,000 members and 10,000 partitions, and fewer with a long scenario or unequal
 * subscriptions. Bad input gets an {@link IllegalArgumentException} that names the cause.
 */
public final class AssignmentSimulation {
  private final Map<String, Integer> topics;
  private final MemberList memberList = new MemberList();
  private final Set<Assignor> assignors = EnumSet.noneOf(Assignor.class);
  private String scenario = "";

  private AssignmentSimulation(Map<String, Integer> topics) {
    this.topics = Map.copyOf(topics);
  }

  /** Starts a group, so far without members, on topics given as name to partition count. */
  public static AssignmentSimulation of(Map<String, Integer> topics) {
    return new AssignmentSimulation(topics);
  }

  /** Returns the names that {@link #assignor} accepts. */
  public static List<String> assignors() {
    return Assignor.names();
  }

  /**
   * Adds members named {@code consumer-1} and so on, which subscribe to every topic. Like processes
   * with default settings they share one client id, so their order is random.
   */
  public AssignmentSimulation consumers(int count) {
    memberList.addUnnamed(count);
    return this;
  }

  /**
   * Adds a member whose client id, and instance id if static, is its name.
   *
   * @param topics what it subscribes to; empty for every topic
   */
  public AssignmentSimulation member(String name, Collection<String> topics) {
    memberList.add(name, topics);
    return this;
  }

  /** Gives every member its name as {@code group.instance.id}, or none: the default. */
  public AssignmentSimulation staticMembership(boolean enabled) {
    memberList.setStatic(enabled);
    return this;
  }

  /** Adds one of {@link #assignors} to those that run. If none is added, all run. */
  public AssignmentSimulation assignor(String name) {
    assignors.add(Assignor.named(name));
    return this;
  }

  /**
   * Sets what happens next: steps separated by commas, with the group settling after each.
   *
   * <ul>
   *   <li>{@code join}, {@code join:COUNT}, {@code join:NAME}, {@code join:NAME=TOPIC+TOPIC}
   *   <li>{@code leave} (the last member), {@code leave:COUNT}, {@code leave:NAME}
   *   <li>{@code restart} (the first member), {@code restart:NAME}, {@code rolling-restart}
   *   <li>{@code slow-restart}, {@code slow-restart:NAME}, {@code slow-rolling-restart}: the same,
   *       but away for longer than the session timeout
   *   <li>{@code add-partitions} (one to each topic), {@code add-partitions:COUNT}, {@code
   *       add-partitions:TOPIC}, {@code add-partitions:TOPIC:COUNT}
   * </ul>
   */
  public AssignmentSimulation scenario(String steps) {
    scenario = steps;
    return this;
  }

  /** Runs the assignors. Random ids are seeded, so equal settings give equal reports. */
  public AssignReport run() {
    return Assignments.ofDescribed(topics, memberList, assignors, scenario);
  }
}
