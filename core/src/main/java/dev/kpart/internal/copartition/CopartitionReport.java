package dev.kpart.internal.copartition;

import dev.kpart.Finding;
import dev.kpart.audit.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether two topics can be joined partition by partition.
 *
 * @param topics the two names
 * @param sharedKeys keys that both topics hold, by their bytes
 * @param mismatchedKeys of those, the ones that are not all on one partition number
 * @param lookalikeKeys logical keys that both hold, but only in different bytes
 * @param checks one row each for the count, the key encoding and the hash
 * @param example a mismatched key
 */
public record CopartitionReport(
    Verdict verdict,
    String summary,
    List<String> topics,
    long sharedKeys,
    long mismatchedKeys,
    long lookalikeKeys,
    List<Check> checks,
    SharedKeys.@Nullable Example example,
    List<Finding> findings) {

  /**
   * One property of both topics; {@code same} is null where it cannot be told.
   *
   * @param name what is compared
   * @param first what the first topic has
   * @param second what the second has
   * @param same whether they agree; null where that cannot be told
   */
  public record Check(String name, String first, String second, @Nullable Boolean same) {}
}
