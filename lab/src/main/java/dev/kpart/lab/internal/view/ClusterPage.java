package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.KeyType;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which view of the cluster an address names, and the links and fields that lead to the others. */
public final class ClusterPage {
  enum Show {
    TOPICS("Topics"),
    AUDIT("Audit"),
    SKEW("Skew"),
    GROW("Grow"),
    FIND("Find a key"),
    LAG("Lag");

    final String title;

    Show(String title) {
      this.title = title;
    }
  }

  final Form form;
  final Show show;
  final String topic;

  public ClusterPage(Form form) {
    this.form = form;
    topic = form.text("topic");
    Show named =
        Stream.of(Show.values())
            .filter(one -> Words.of(one).equals(form.text("show")))
            .findFirst()
            .orElse(Show.AUDIT);
    show = topic.isEmpty() && !(named == Show.LAG && form.isSet("group")) ? Show.TOPICS : named;
  }

  /** Returns what stays above a view, even while it is read or has failed. */
  public Element frame() {
    if (show == Show.TOPICS) {
      return el("div");
    }
    return el(
        "div.stack",
        el(
            "p",
            link("All topics", Map.of()),
            " / ",
            el("strong", topic.isEmpty() ? "group " + form.text("group") : topic)),
        topic.isEmpty()
            ? null
            : el("nav.tabs", Stream.of(Show.values()).skip(1).map(this::tab))
                .with("aria-label", "Views of this topic"),
        fields());
  }

  static Element link(String text, Map<String, String> fields) {
    return el("a", text)
        .with(
            "href",
            "#cluster" + (fields.isEmpty() ? "" : "?" + Controls.query(new TreeMap<>(fields))));
  }

  private Element tab(Show other) {
    Element tab =
        link(other.title, Map.of("show", Words.of(other), "topic", topic))
            .with("id", "tab-" + Words.of(other));
    return other == show ? tab.with("aria-current", "page") : tab;
  }

  private @Nullable Element fields() {
    Element since = field("since", "Only since", "all records, or 24h");
    List<Element> fields =
        switch (show) {
          case AUDIT -> List.of(since, field("by", "Origins by", "producer, or header:NAME"));
          case SKEW -> List.of(since);
          case GROW -> List.of(field("to", "New count", "twice as many"), since);
          case FIND -> List.of(field("key", "Key", ""), keyTypes());
          case TOPICS, LAG -> List.of();
        };
    return fields.isEmpty()
        ? null
        : el(
                "form.card.inline",
                hidden("show", Words.of(show)),
                hidden("topic", topic),
                fields,
                el("button.primary", "Read").with("id", "cluster-read"))
            .with("autocomplete", "off")
            .with("spellcheck", false)
            .with("autocapitalize", "off");
  }

  private Element field(String name, String label, String placeholder) {
    return labelled(
        name,
        label,
        el("input").with("value", form.exactText(name)).with("placeholder", placeholder));
  }

  private Element keyTypes() {
    return labelled(
        "type",
        "Key type",
        el(
            "select",
            Stream.of(KeyType.values())
                .map(Words::of)
                .map(
                    type ->
                        type.equals(form.text("type"))
                            ? el("option", type).with("selected", "")
                            : el("option", type))));
  }

  private static Element labelled(String name, String label, Element control) {
    return el(
        "div.field",
        el("label", label).with("for", "cluster-" + name),
        control.with("id", "cluster-" + name).with("name", name));
  }

  private static Element hidden(String name, String value) {
    return el("input").with("type", "hidden").with("name", name).with("value", value);
  }
}
