package dev.kpart.internal.handover;

import static dev.kpart.internal.handover.HandoverProtocol.NONE;
import static dev.kpart.internal.handover.HandoverProtocol.VERSION;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The command that begins a handover. It says all that a {@code go} will put in force. */
public final class Hold {
  /** A topic, with its id and the count that its keys are hashed over so far. */
  public static final class HeldTopic {
    public final String name;
    public final String id;
    public final int from;

    public HeldTopic(String name, String id, int from) {
      this.name = name;
      this.id = id;
      this.from = from;
    }

    public static HeldTopic parse(String field) {
      String[] parts = field.split(":", -1);
      return new HeldTopic(parts[0], parts[1], count(parts[2]));
    }

    public String field() {
      return name + ":" + id + ":" + from;
    }
  }

  public final String id;

  /** After this long, anyone aborts it. */
  public final long limitMillis;

  public final int to;

  /** Null to leave the scheme as it is. */
  public final @Nullable String scheme;

  public final List<HeldTopic> topics;

  public Hold(
      String id, long limitMillis, int to, @Nullable String scheme, List<HeldTopic> topics) {
    this.id = id;
    this.limitMillis = limitMillis;
    this.to = to;
    this.scheme = scheme;
    this.topics = topics;
  }

  static Hold parse(String[] fields) {
    return new Hold(
        fields[2],
        Long.parseLong(fields[3]),
        count(fields[4]),
        fields[5].equals(NONE) ? null : fields[5],
        Arrays.stream(fields).skip(6).map(HeldTopic::parse).collect(Collectors.toList()));
  }

  private static int count(String field) {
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
