package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.audit.OrderCheck.Mark;
import dev.kpart.audit.OrderCheck.Step;
import dev.kpart.internal.Words;
import dev.kpart.internal.order.OrderLayout;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Tone;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** One key's records from left to right as they arrived, each as high as its value. */
final class OrderChart {
  private static final int HEIGHT = 100;

  private OrderChart() {}

  static Element card(OrderLayout.Picture picture, Element key) {
    List<Step> steps = picture.excerpt().records();
    int top = Math.max(1, Collections.max(picture.ranks()));
    List<String> points =
        IntStream.range(0, steps.size())
            .mapToObj(i -> i + ".5 " + (HEIGHT - 10 - (HEIGHT - 20) * picture.ranks().get(i) / top))
            .toList();
    Element plot =
        Charts.plot(
                "steps",
                steps.size(),
                HEIGHT,
                "The key's values in the order in which they arrived")
            .add(el("path.trail").with("d", "M" + String.join("L", points)));
    Element records = el("ol.arrivals");
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      String label = OrderLayout.label(step.mark());
      Tone tone = step.mark() == Mark.OUT_OF_ORDER ? Tone.BAD : Tone.WARN;
      plot.add(
          el("path.trail.dots" + (label == null ? "" : "." + Words.of(tone)))
              .with("d", "M" + points.get(i) + "h0"));
      records.add(
          el(
              "li",
              el("strong", step.sequence()),
              el("span.muted", "offset " + step.offset()),
              step.sender() == null ? null : el("span.muted", step.sender()),
              label == null ? null : Blocks.badge(new Label(label, tone))));
    }
    return Blocks.card(
            "One key's order",
            "In order, the line only rises.",
            el(
                "p",
                "Key ",
                key,
                " on ",
                Charts.partition(picture.excerpt().partition()),
                ", by " + picture.by() + ", as consumers get it."),
            el("figure.order", el("div", plot, records)))
        .with("id", "order");
  }
}
