package dev.kpart.formats.internal.html;

import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An HTML or SVG element under construction. A child is an element or text, and nothing can add raw
 * markup, so a key stays text whatever it holds.
 */
public record Element(String tag, Map<String, String> attributes, List<Object> children) {
  /** Makes an element from a tag with optional classes, such as {@code "div.card.wide"}. */
  public static Element el(String selector, @Nullable Object... children) {
    String[] parts = selector.split("\\.", 2);
    Element element = new Element(parts[0], new LinkedHashMap<>(), new ArrayList<>());
    if (parts.length > 1) {
      element.with("class", parts[1].replace('.', ' '));
    }
    return element.add(children);
  }

  public Element with(String name, Object value) {
    attributes.put(name, value.toString());
    return this;
  }

  /** Adds elements, lists or streams of them, and anything else as text. Nulls are left out. */
  public Element add(@Nullable Object... more) {
    for (Object child : more) {
      if (child instanceof Element) {
        children.add(child);
      } else if (child instanceof Stream<?> stream) {
        stream.forEachOrdered(this::add);
      } else if (child instanceof List<?> list) {
        list.forEach(this::add);
      } else if (child != null) {
        children.add(Words.escape(child.toString()));
      }
    }
    return this;
  }

  public String html() {
    StringBuilder html = new StringBuilder();
    write(html);
    return html.toString();
  }

  private void write(StringBuilder html) {
    html.append('<').append(tag);
    attributes.forEach(
        (name, value) ->
            html.append(' ').append(name).append("=\"").append(escape(value)).append('"'));
    html.append('>');
    for (Object child : children) {
      if (child instanceof Element element) {
        element.write(html);
      } else {
        html.append(escape(child.toString()));
      }
    }
    html.append("</").append(tag).append('>');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
