package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyCodec;
import dev.kpart.internal.keys.KeyLayout;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Several hash functions have written.
 *
 * @param stopped those that are no longer active
 * @param switches what all could switch to, the one to recommend first; empty unless another than
 *     the expected one is active
 */
public record MixedSchemes(
    List<Hashing> all, List<Hashing> stopped, List<Switch> switches, boolean harmful)
    implements Fact {
  /** A scheme on one part of the key, at any count, and the time of its last record. */
  public record Hashing(Scheme scheme, KeyCodec codec, @Nullable Instant last) {}

  /** So many keys that are fine today move if every writer uses this scheme. */
  public record Switch(Scheme scheme, long movedKeys) {}

  @Override
  public Finding finding() {
    String message =
        "%s hash functions have written these keys: %s."
            .formatted(all.size(), Words.list(all.stream().map(MixedSchemes::name).toList()));
    for (Hashing gone : stopped) {
      message +=
          gone.last() == null
              ? ""
              : " The last %s record is from %s.".formatted(name(gone), Words.time(gone.last()));
    }
    String fix =
        !switches.isEmpty() || all.size() > stopped.size() + 1
            ? SchemeAdvice.fix(switches)
            : "Only one of them has written lately. If the other is gone for good, no producer"
                + " needs to change."
                + all.stream()
                    .filter(hashing -> !stopped.contains(hashing))
                    .map(Hashing::scheme)
                    .filter(now -> !now.equals(stopped.get(0).scheme()))
                    .findFirst()
                    .map(
                        now ->
                            " If it may come back:\n"
                                + SchemeAdvice.agreeWith(now, stopped.get(0).scheme()))
                    .orElse("");
    String schemes =
        all.stream()
            .map(hashing -> hashing.scheme().name())
            .sorted()
            .collect(Collectors.joining(","));
    return AuditCode.MIXED_SCHEMES.errorIf(harmful, message, fix).about(schemes);
  }

  private static String name(Hashing hashing) {
    KeyType printed = hashing.codec().printedType();
    return hashing.scheme()
        + (hashing.codec() instanceof KeyLayout layout
            ? (layout.windowBytes() > 0
                ? " without the window"
                : " of a part of the key (" + layout.id() + ")")
            : printed != null ? " of a binary " + Words.of(printed) : "");
  }
}
