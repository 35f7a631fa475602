package dev.kpart.internal.handover;

import static dev.kpart.internal.handover.HandoverProtocol.VERSION;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.internal.handover.Hold.HeldTopic;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says that these groups had read all of a topic when its keys moved to a higher count. */
public record GrowthCertificate(HeldTopic topic, int to, List<String> groups) {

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
              Hold.count(fields[3]),
              Arrays.stream(fields)
                  .skip(4)
                  .map(group -> new String(Base64.getDecoder().decode(group), UTF_8))
                  .toList()));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
  }

  /** Returns the lowest count from which a topic's certificates lead to this one without a gap. */
  public static int safeFrom(List<GrowthCertificate> ofTopic, int count) {
    return ofTopic.stream()
        .filter(one -> one.to == count && one.topic.from() < count)
        .mapToInt(one -> safeFrom(ofTopic, one.topic.from()))
        .min()
        .orElse(count);
  }

  public String line() {
    return VERSION
        + " grown "
        + topic.field()
        + " "
        + to
        + groups.stream()
            .map(group -> " " + Base64.getEncoder().encodeToString(group.getBytes(UTF_8)))
            .collect(Collectors.joining());
  }
}
