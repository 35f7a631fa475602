package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Words;
import java.util.List;

/** Keys are placed by the number in them. */
public record IdPlacement(List<IdRule> rules, boolean alone, boolean sure, boolean harmful)
    implements Fact {
  public record IdRule(int partitions, int shift) {}

  @Override
  public Finding finding() {
    List<String> formulas =
        rules.stream()
            .map(
                rule ->
                    (rule.shift() == 0 ? "id" : "(id + " + rule.shift() + ")")
                        + " % "
                        + rule.partitions())
            .toList();
    return AuditCode.CUSTOM_PLACEMENT
        .errorIf(
            harmful,
            "Keys are placed by %s, where id is the last number in the key. That is a custom partitioner, or round-robin over ids sent in sequence."
                    .formatted(Words.list(formulas))
                + (sure ? "" : PinnedKeys.OR_A_HASH),
            alone
                ? "Order holds while every producer uses this rule and the count stays the same. A"
                    + " producer with default settings would split the keys."
                : "Have every producer use one rule. That moves keys: let consumers catch up"
                    + " first.")
        .about("id");
  }
}
