package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parts of a view that can be pressed. */
final class Controls {
  private Controls() {}

  /**
   * Makes a button that sets fields of the form.
   *
   * @param id finds the button again once the view is redrawn, so that it keeps the focus
   */
  static Element button(
      String style, String id, Map<String, ?> fields, @Nullable Object... content) {

    return el("button." + style, content)
        .with("type", "button")
        .with("id", id)
        .with("data-set", query(fields));
  }

  static String query(Map<String, ?> fields) {
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue().toString(), UTF_8))
        .collect(Collectors.joining("&"));
  }

  static Element commands(@Nullable String caption, List<String> lines) {
    Element card = Blocks.card("The same from the command line", caption);
    for (int i = 0; i < lines.size(); i++) {
      card.add(
          el(
              "div.command",
              el("code", lines.get(i)),
              el("button.small", "Copy")
                  .with("type", "button")
                  .with("id", "copy-" + i)
                  .with("data-copy", lines.get(i))));
    }
    return card;
  }
}
