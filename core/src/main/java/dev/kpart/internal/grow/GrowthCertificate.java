package dev.kpart.internal.grow;

import static dev.kpart.internal.handover.HandoverProtocol.NONE;
import static dev.kpart.internal.handover.HandoverProtocol.VERSION;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.handover.Hold.HeldTopic;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says that these groups had read all of a topic when its keys moved.
 *
 * @param scheme null if it stayed as it was
 * @param ends the offset in each partition from which the keys are in their new places
 */
public record GrowthCertificate(
    HeldTopic topic, int to, @Nullable String scheme, List<Long> ends, List<String> groups) {

  /** Returns nothing for a record that is not a certificate of this version. */
  public static Optional<GrowthCertificate> parse(String line) {
    if (!line.startsWith(VERSION + " grown ")) {
      return Optional.empty();
    }
    String[] fields = line.split(" ", -1);
    try {
      return Optional.of(
          new GrowthCertificate(
              HeldTopic.parse(fields[2]),
              Integer.parseInt(fields[3]),
              fields[4].equals(NONE) ? null : fields[4],
              Arrays.stream(fields[5].split(",", -1)).map(Long::valueOf).toList(),
              Arrays.stream(fields)
                  .skip(6)
                  .map(group -> new String(Base64.getDecoder().decode(group), UTF_8))
                  .toList()));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
  }

  /** Returns the lowest count from which a topic's certificates lead to this one without a gap. */
  public static int safeFrom(List<GrowthCertificate> ofTopic, int count) {
    return ofTopic.stream()
        .filter(one -> one.to == count && one.topic.from < count)
        .mapToInt(one -> safeFrom(ofTopic, one.topic.from))
        .min()
        .orElse(count);
  }

  public boolean precedes(int partition, long offset) {
    return partition >= ends.size() || offset >= ends.get(partition);
  }

  public String line() {
    return VERSION
        + " grown "
        + topic.field()
        + " "
        + to
        + " "
        + Objects.requireNonNullElse(scheme, NONE)
        + " "
        + ends.stream().map(String::valueOf).collect(Collectors.joining(","))
        + groups.stream()
            .map(group -> " " + Base64.getEncoder().encodeToString(group.getBytes(UTF_8)))
            .collect(Collectors.joining());
  }
}
