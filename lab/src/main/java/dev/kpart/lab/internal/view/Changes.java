package dev.kpart.lab.internal.view;

import dev.kpart.formats.internal.html.Element;
import java.util.Map;

/** A group's scenario so far, and the buttons that add to it or take from it. */
record Changes(String text) {
  Element then(String style, String step, String label) {
    return button(style, "do-" + step, text.isEmpty() ? step : text + "," + step, label);
  }

  Element undo() {
    return button("small", "undo", text.substring(0, Math.max(0, text.lastIndexOf(','))), "Undo");
  }

  Element reset() {
    return button("small", "reset", "", "Reset");
  }

  private static Element button(String style, String id, String scenario, String label) {
    return Controls.button(style, id, Map.of("scenario", scenario, "step", ""), label);
  }
}
