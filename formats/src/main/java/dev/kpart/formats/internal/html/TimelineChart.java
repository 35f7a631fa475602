package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.origins.Timeline.COLUMNS;

import dev.kpart.Key;
import dev.kpart.internal.Words;
import dev.kpart.internal.origins.OriginWording;
import dev.kpart.internal.origins.Timeline;
import dev.kpart.internal.records.RecordField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Partitions against time, coloured by who wrote, with one key's path across them. */
final class TimelineChart {
  private static final int COLOURS = 6;
  private static final int MOST_LANES_NAMED = 24;

  private TimelineChart() {}

  static Element card(Timeline timeline, Function<Key, Element> drawKey) {
    if (timeline.byWriter().isEmpty()) {
      return Blocks.card(
          "The key's path",
          null,
          figure(timeline, "The key's records by partition and time", line(timeline.path())));
    }
    Key key = timeline.key();
    Element followed =
        key == null || timeline.path().isEmpty()
            ? null
            : el("li", el("span.swatch.followed"), drawKey.apply(key));
    return Blocks.card(
            "Partitions over time",
            "Each cell has the colours of the partitioners that put records there, however few."
                + (followed == null ? "" : " The line follows one key."),
            picture(timeline, followed, timeline.byWriter(), "partitioner"),
            timeline.byOrigin().isEmpty()
                ? null
                : el(
                    "details",
                    el("summary", "Colour by producer"),
                    picture(timeline, followed, timeline.byOrigin(), "producer")))
        .with("id", "over-time");
  }

  private static Element picture(
      Timeline timeline, @Nullable Element followed, List<Timeline.Series> all, String by) {
    List<StringBuilder> boxes = all.stream().map(unused -> new StringBuilder()).toList();
    for (int cell = 0; cell < timeline.lanes() * COLUMNS; cell++) {
      int at = cell;
      List<Integer> present =
          IntStream.range(0, all.size())
              .filter(i -> all.get(i).cells().get(at) > 0)
              .boxed()
              .toList();
      // Records that several writers place alike say nothing where others do.
      List<Integer> telling =
          present.stream().filter(i -> all.get(i).label() != Timeline.Rest.PLACED_ALIKE).toList();
      List<Integer> drawn = telling.isEmpty() ? present : telling;
      int lane = cell / COLUMNS;
      for (int part = 0; part < drawn.size(); part++) {
        boxes
            .get(drawn.get(part))
            .append(
                Charts.box(
                    cell % COLUMNS, lane + 0.1 + 0.8 * part / drawn.size(), 1, 0.8 / drawn.size()));
      }
    }
    Element legend = el("ul.legend");
    List<Element> shapes = new ArrayList<>();
    // Those who misplace records take the colours from the warm end, in every picture alike.
    int cool = 0;
    int warm = -1;
    for (int i = 0; i < all.size(); i++) {
      Timeline.Series series = all.get(i);
      String colour =
          series.label() == Timeline.Rest.UNEXPLAINED
              ? "unexplained"
              : series.label() instanceof Timeline.Rest
                  ? "neutral"
                  : "series-" + Math.floorMod(series.misplaces() ? warm-- : cool++, COLOURS);
      shapes.add(el("path." + colour).with("d", boxes.get(i)));
      legend.add(
          el(
              "li",
              el("span.swatch." + colour),
              name(series.label()),
              " ",
              el(
                  "span.muted",
                  Words.number(series.cells().stream().mapToLong(Long::longValue).sum()))));
    }
    shapes.addAll(line(timeline.path()));
    legend.add(followed);
    return el(
        "div",
        legend,
        figure(timeline, "Records by partition and time, coloured by " + by, shapes));
  }

  private static List<Element> line(List<Integer> cells) {
    List<String> points =
        cells.stream().map(cell -> (cell % COLUMNS) + ".5 " + (cell / COLUMNS) + ".5").toList();
    if (points.isEmpty()) {
      return List.of();
    }
    String line = "M" + String.join("L", points);
    String dots = points.stream().map(point -> "M" + point + "h0").collect(Collectors.joining());
    return List.of(
        el("path.trail.halo").with("d", line),
        el("path.trail").with("d", line),
        el("path.trail.dots").with("d", dots));
  }

  private static Element figure(Timeline timeline, String description, List<Element> shapes) {
    boolean named = timeline.partitions() <= MOST_LANES_NAMED;
    StringBuilder lanes = new StringBuilder();
    IntStream.range(0, timeline.lanes())
        .forEach(lane -> lanes.append(Charts.box(0, lane + 0.1, COLUMNS, 0.8)));
    return el(
        named ? "figure.timeline" : "figure.timeline.dense",
        el(
            "div.lanes",
            (named
                    ? IntStream.range(0, timeline.partitions())
                    : IntStream.of(0, timeline.partitions() - 1))
                .mapToObj(Charts::partition)),
        el(
            "div.plot",
            Charts.plot("runs", COLUMNS, timeline.lanes(), description)
                .add(el("path.lane").with("d", lanes), shapes),
            TimeAxis.of(timeline.from(), timeline.to())),
        el("div"),
        Charts.axis(Words.time(timeline.from()), Words.time(timeline.to())));
  }

  private static String name(Timeline.Label label) {
    if (label instanceof Timeline.OfRule writer) {
      return writer.rule().name();
    }
    if (label instanceof Timeline.OfOrigin origin) {
      RecordField field = origin.field();
      return (field == null ? "" : field.label() + " ") + OriginWording.name(origin.id(), field);
    }
    return label == Timeline.Rest.UNEXPLAINED
        ? "no known partitioner"
        : label == Timeline.Rest.PLACED_ALIKE ? "placed alike by several" : "other producers";
  }
}
