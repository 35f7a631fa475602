package dev.kpart.internal.handover;

import dev.kpart.internal.handover.Hold.HeldTopic;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the commands add up to. All readers see them in one order, and so they agree. */
public final class HandoverLog {

  /** How a topic's keys are placed, whatever its metadata says. */
  public static final class InForce {
    public final String topicId;
    public final int count;

    /** The hold that was completed; null if the count only caps a producer's own. */
    public final @Nullable String by;

    /** Null for the producer's own. */
    public final @Nullable String scheme;

    InForce(String topicId, int count, @Nullable String by, @Nullable String scheme) {
      this.topicId = topicId;
      this.count = count;
      this.by = by;
      this.scheme = scheme;
    }
  }

  private final Map<String, Hold> open = new HashMap<>();
  private final Map<String, InForce> inForce = new HashMap<>();
  private final Set<String> begun = new HashSet<>();
  private final Set<String> completed = new HashSet<>();

  /** Takes the next record. One that is not a command of this version changes nothing. */
  public void apply(String line) {
    String[] fields = line.split(" ", -1);
    if (fields.length < 3 || !fields[0].equals(HandoverProtocol.VERSION)) {
      return;
    }
    if (fields[1].equals("hold")) {
      begin(fields);
    } else if (fields[1].equals("go")) {
      complete(open.remove(fields[2]));
    } else if (fields[1].equals("abort")) {
      open.remove(fields[2]);
    }
  }

  private void begin(String[] fields) {
    Hold hold;
    try {
      hold = Hold.parse(fields);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return;
    }
    if (!begun.add(hold.id) || hold.topics.stream().anyMatch(t -> holding(t.name) != null)) {
      return;
    }
    open.put(hold.id, hold);
    // From here on partitions may be added, and that alone must move no key.
    for (HeldTopic topic : hold.topics) {
      if (inForce(topic.name, topic.id) == null) {
        inForce.put(topic.name, new InForce(topic.id, topic.from, null, null));
      }
    }
  }

  private void complete(@Nullable Hold hold) {
    if (hold == null) {
      return;
    }
    completed.add(hold.id);
    for (HeldTopic topic : hold.topics) {
      InForce before = inForce.get(topic.name);
      String scheme = hold.scheme != null || before == null ? hold.scheme : before.scheme;
      inForce.put(topic.name, new InForce(topic.id, hold.to, hold.id, scheme));
    }
  }

  public @Nullable Hold holding(String topic) {
    return open.values().stream()
        .filter(hold -> hold.topics.stream().anyMatch(held -> held.name.equals(topic)))
        .findAny()
        .orElse(null);
  }

  public List<Hold> open() {
    return List.copyOf(open.values());
  }

  public boolean isOpen(Hold hold) {
    return open.containsKey(hold.id);
  }

  public boolean isCompleted(Hold hold) {
    return completed.contains(hold.id);
  }

  public boolean hasHadHold() {
    return !begun.isEmpty();
  }

  public @Nullable InForce inForce(String topic) {
    return inForce.get(topic);
  }

  /** The same, unless it was for an earlier topic of this name. */
  public @Nullable InForce inForce(String topic, String id) {
    InForce found = inForce.get(topic);
    return found != null && found.topicId.equals(id) ? found : null;
  }
}
