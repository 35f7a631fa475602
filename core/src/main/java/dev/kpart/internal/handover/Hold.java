package dev.kpart.internal.handover;

import static dev.kpart.internal.handover.HandoverProtocol.NONE;
import static dev.kpart.internal.handover.HandoverProtocol.VERSION;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The command that begins a handover. It says all that a {@code go} will put in force.
 *
 * @param limitMillis after this long, anyone aborts it
 * @param scheme null to leave the scheme as it is
 */
public record Hold(
    String id, long limitMillis, int to, @Nullable String scheme, List<HeldTopic> topics) {

  /** A topic, with its id and the count that its keys are hashed over so far. */
  public record HeldTopic(String name, String id, int from) {
    static HeldTopic parse(String field) {
      String[] parts = field.split(":", -1);
      return new HeldTopic(parts[0], parts[1], count(parts[2]));
    }

    String field() {
      return name + ":" + id + ":" + from;
    }
  }

  static Hold parse(String[] fields) {
    return new Hold(
        fields[2],
        Long.parseLong(fields[3]),
        count(fields[4]),
        fields[5].equals(NONE) ? null : fields[5],
        Arrays.stream(fields).skip(6).map(HeldTopic::parse).toList());
  }

  static int count(String field) {
    int count = Integer.parseInt(field);
    if (count < 1) {
      throw new IllegalArgumentException(field + " is no partition count");
    }
    return count;
  }

  public String line() {
    return String.join(
        " ",
        VERSION,
        "hold",
        id,
        Long.toString(limitMillis),
        Integer.toString(to),
        Objects.requireNonNullElse(scheme, NONE),
        topics.stream().map(HeldTopic::field).collect(Collectors.joining(" ")));
  }

  public String go() {
    return VERSION + " go " + id;
  }

  public String abort() {
    return VERSION + " abort " + id;
  }
}
