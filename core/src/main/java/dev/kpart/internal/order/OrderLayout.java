package dev.kpart.internal.order;

import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.audit.OrderCheck;
import dev.kpart.audit.OrderCheck.Excerpt;
import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Layout;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays out one key's records around a break of order. */
public final class OrderLayout {
  private static final int LONGEST_SENDER = 34;

  /** The records in the order of arrival, and each one's place among their distinct values. */
  public record Picture(String by, Excerpt excerpt, List<Integer> ranks) implements Block.Chart {}

  private OrderLayout() {}

  public static void add(@Nullable OrderCheck order, Layout out) {
    Excerpt excerpt = order == null ? null : order.example();
    if (order == null || excerpt == null) {
      return;
    }
    List<Sequence> values =
        excerpt.records().stream()
            .map(step -> requireNonNull(Sequence.parse(Key.of(step.sequence()))))
            .toList();
    List<Sequence> rising = values.stream().distinct().sorted().toList();
    out.add(new Picture(order.by(), excerpt, values.stream().map(rising::indexOf).toList()));
    out.inTerminal()
        .labelled(
            "EXAMPLE",
            Prose.of(
                "Consumers of p%s get key %s in this order:", excerpt.partition(), excerpt.key()))
        .table(
            "rrll",
            List.of("offset", Words.shorten(Words.escape(order.by()), 24), "from", ""),
            excerpt.records().stream()
                .map(
                    step ->
                        List.of(
                            step.offset(),
                            step.sequence(),
                            Cell.clipped(
                                Words.escape(Objects.toString(step.sender(), "")), LONGEST_SENDER),
                            Objects.toString(label(step.mark()), "")))
                .toList());
  }

  /** Returns the word for a record that breaks the order, and else null. */
  public static @Nullable String label(@Nullable Mark mark) {
    return mark == null || mark == Mark.IN_ORDER ? null : mark.name().replace('_', ' ');
  }
}
