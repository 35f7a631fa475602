package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Key;
import dev.kpart.KeyType;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Utf8;
import dev.kpart.internal.Words;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which view of the cluster an address names, and the links and fields that lead to the others. */
public final class ClusterPage {
  /** A control of a view, and the flag that does the same. */
  private enum Field {
    FULL(Flag.FULL, "Read large topics whole", ""),
    SINCE(Flag.SINCE, "Only since", "such as 24h"),
    BY(Flag.BY, "Group records by", "producer, or header:NAME"),
    SEQUENCE(Flag.SEQUENCE, "Order by", "timestamp, or value:/version"),
    TO(Flag.TO, "New count", "such as 24"),
    RATE(Flag.CONSUMER_RATE, "Consumer rate", "records a second"),
    GROUP(Flag.GROUP, "Or measure a group", "its name"),
    LIMIT(Flag.LIMIT, "Records to show", "" + ClusterView.USUAL_RECORDS),
    TYPE(Flag.KEY_TYPE, "Key type", "");

    final Flag flag;
    final String label;
    final String placeholder;

    Field(Flag flag, String label, String placeholder) {
      this.flag = flag;
      this.label = label;
      this.placeholder = placeholder;
    }
  }

  enum Show {
    TOPICS("Topics", Field.FULL),
    AUDIT("Audit", Field.SINCE, Field.BY, Field.SEQUENCE),
    SKEW("Skew", Field.SINCE),
    GROW("Grow", Field.TO, Field.RATE, Field.GROUP, Field.SINCE),
    FIND("Find a key", Field.TYPE, Field.SEQUENCE, Field.SINCE, Field.LIMIT),
    LAG("Lag");

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Field> fields;

    Show(String title, Field... fields) {
      this.title = title;
      this.fields = List.of(fields);
    }
  }

  final Form form;
  final Show show;
  final String topic;

  public ClusterPage(Form form) {
    this.form = form;
    topic = form.text("topic");
    Show named = Words.named(Show.values(), form.text("show")).orElse(Show.AUDIT);
    show = topic.isEmpty() && !(named == Show.LAG && form.isSet("group")) ? Show.TOPICS : named;
  }

  /** Returns what stays above a view, even while it is read or has failed. */
  public Element frame() {
    if (show == Show.TOPICS) {
      return el("div", fields());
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

  /** Returns the drawer for this view, given the flags that reach the cluster. */
  public ViewDrawer drawer(String clusterFlags) {
    NextStep.RunCommand onTopic = NextStep.run(Words.of(show)).with(Flag.TOPIC, topic);
    NextStep.RunCommand command =
        switch (show) {
          case TOPICS -> NextStep.run("check");
          case AUDIT -> onTopic.with(Flag.ALL_GROUPS);
          case SKEW -> onTopic;
          case GROW -> onTopic.with(Flag.TO);
          case FIND ->
              onTopic.with(Flag.LIMIT, ClusterView.USUAL_RECORDS).on(form.exactText("key"));
          case LAG ->
              NextStep.run("lag")
                  .with(Flag.GROUP, form.isSet("group") ? form.exactText("group") : "GROUP");
        };
    Map<Flag, String> controls = new EnumMap<>(Flag.class);
    for (Field field : show.fields) {
      controls.put(field.flag, field.label);
      String name = Words.of(field);
      command =
          command.withAny(
              field.flag,
              field.flag.placeholder().equals("N") ? form.digits(name) : form.text(name));
    }
    return new ViewDrawer(command, clusterFlags, controls, Map.of());
  }

  /** Returns the address of the view that does what a command does, if there is one. */
  static @Nullable String address(NextStep.RunCommand command) {
    Show view = Words.named(Show.values(), command.command()).orElse(null);
    Map<Flag, String> options = new HashMap<>(command.options());
    if (view == null || !options.containsKey(view == Show.LAG ? Flag.GROUP : Flag.TOPIC)) {
      return null;
    }
    Map<String, String> fields = new HashMap<>(Map.of("show", Words.of(view)));
    for (Flag subject : List.of(Flag.TOPIC, Flag.GROUP)) {
      fields.compute(Words.of(subject), (name, none) -> options.remove(subject));
    }
    for (Field field : view.fields) {
      fields.computeIfAbsent(Words.of(field), name -> options.remove(field.flag));
    }
    // The view of an audit always has every group.
    options.remove(Flag.ALL_GROUPS);
    return options.isEmpty() ? address(fields) : null;
  }

  /** Returns the address of a key's records. Bytes that cannot be typed are given in hex. */
  static String history(String topic, Key key) {
    boolean isText = Utf8.isText(key) && key.text().chars().noneMatch(Character::isISOControl);
    return address(
        Map.of(
            "show",
            Words.of(Show.FIND),
            "topic",
            topic,
            "type",
            Words.of(isText ? KeyType.STRING : KeyType.HEX),
            "key",
            isText ? key.text() : key.hex()));
  }

  private static String address(Map<String, String> fields) {
    return "#cluster" + (fields.isEmpty() ? "" : "?" + Controls.query(new TreeMap<>(fields)));
  }

  static Element link(String text, Map<String, String> fields) {
    return el("a", text).with("href", address(fields));
  }

  private Element tab(Show other) {
    Element tab =
        link(other.title, Map.of("show", Words.of(other), "topic", topic))
            .with("id", "tab-" + Words.of(other));
    return other == show ? tab.with("aria-current", "page") : tab;
  }

  private @Nullable Element fields() {
    return show.fields.isEmpty()
        ? null
        : el(
                topic.isEmpty() ? "form.inline.slim" : "form.card.inline",
                topic.isEmpty()
                    ? null
                    : List.of(hidden("show", Words.of(show)), hidden("topic", topic)),
                show == Show.FIND ? field("key", "Key", "") : null,
                show.fields.stream().map(this::field),
                el(topic.isEmpty() ? "button.small" : "button.primary", "Read")
                    .with("id", "cluster-read"))
            .with("autocomplete", "off")
            .with("spellcheck", false)
            .with("autocapitalize", "off");
  }

  private Element field(Field field) {
    String name = Words.of(field);
    if (field.flag.placeholder().isEmpty()) {
      Element box = el("input").with("type", "checkbox").with("name", name);
      return el("label.check", form.isSet(name) ? box.with("checked", "") : box, field.label);
    }
    return field == Field.TYPE ? keyTypes() : field(name, field.label, field.placeholder);
  }

  private Element field(String name, String label, String placeholder) {
    return labelled(
        name,
        label,
        el("input").with("value", form.exactText(name)).with("placeholder", placeholder));
  }

  private Element keyTypes() {
    return labelled(
        Words.of(Field.TYPE),
        Field.TYPE.label,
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
