package dev.kpart;

import org.jspecify.annotations.Nullable;

/**
 * One client library or tool in one configuration, and where it puts keys.
 *
 * @param name the name by which kpart knows this row
 * @param library the library or tool
 * @param version the version checked, or the versions that the row holds for
 * @param setting the configuration, or {@code default}
 * @param scheme how keys are placed; null if no hash of the whole key decides the partition
 * @param nullKey what happens to a record without a key
 * @param fix the one change that makes this client agree with Java; null if it already does
 * @param evidence {@code broker} (run, and read back from a broker), {@code run}, or {@code source}
 *     (read, not run)
 * @param note a caveat, if there is one
 */
public record Client(
    String name,
    String library,
    String version,
    String setting,
    @Nullable Scheme scheme,
    String nullKey,
    @Nullable String fix,
    String evidence,
    @Nullable String note) {}
