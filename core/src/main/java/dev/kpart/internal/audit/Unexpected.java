package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import org.jspecify.annotations.Nullable;

/**
 * An active writer other than the expected scheme; {@code actual} is null if it is no known one.
 */
public record Unexpected(Scheme expected, @Nullable Scheme actual, boolean sure) implements Fact {

  @Override
  public Finding finding() {

    return AuditCode.UNEXPECTED_SCHEME
        .errorIf(
            sure,
            "Keys should be placed by %s, but %s."
                .formatted(
                    expected,
                    actual == null
                        ? "some records are placed by something else"
                        : "%s (%s) %s writing"
                            .formatted(actual, actual.usedBy(), sure ? "is" : "may be")),
            (actual == null
                    ? "Have every producer hash the key with " + expected + "."
                    : SchemeAdvice.agreeWith(expected, actual))
                + "\nThat moves keys: stop the producer, let consumers catch up, then restart it.")
        .about(actual == null ? "unknown" : actual);
  }
}
