package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.html.HtmlDrawer;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.report.FindingProse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws for one view of the lab. A next step becomes the name of the view's own control, or a link
 * to another view, or else the view's command with that option, to paste.
 */
public final class ViewDrawer extends HtmlDrawer {
  private static final List<String> ORDINALS = List.of("first", "second", "third");

  private final NextStep.RunCommand command;
  private final @Nullable String clusterFlags;
  private final Map<Flag, String> controls;
  private final Map<NextStep, String> instructions;

  /**
   * Takes the command that does what the view does, and the labels of its controls.
   *
   * @param clusterFlags how to reach the cluster, for a view that reads one
   * @param instructions for steps that a control takes otherwise than by being given the value
   */
  ViewDrawer(
      NextStep.RunCommand command,
      @Nullable String clusterFlags,
      Map<Flag, String> controls,
      Map<NextStep, String> instructions) {
    this.command = command;
    this.clusterFlags = clusterFlags;
    this.controls = controls;
    this.instructions = instructions;
  }

  ViewDrawer(NextStep.RunCommand command, Map<Flag, String> controls) {
    this(command, null, controls, Map.of());
  }

  /** Returns the card with the view's command. */
  Element command(@Nullable String caption) {
    return Controls.commands(caption, List.of(line(command)));
  }

  /** Returns a finding's message, for a place that has no room for more. */
  String message(Finding finding) {
    return reworded(FindingProse.of(finding).message()).toString();
  }

  /** Returns the answer for a failure, whose message the page shows as text. */
  public Map<String, String> failure(RuntimeException e) {
    String message = reworded(Prose.from(e)).toString();
    return e instanceof BadEntry entry
        ? Map.of("field", entry.field(), "message", message)
        : Map.of("message", message);
  }

  @Override
  public Prose reworded(Prose prose) {
    List<String> toPaste =
        prose.parts().stream()
            .flatMap(
                part ->
                    part instanceof NextStep.SetFlag step && onPage(step) == null
                        ? Stream.of(line(step))
                        : Stream.empty())
            .distinct()
            .toList();
    List<Object> parts = new ArrayList<>();
    StringBuilder said = new StringBuilder();
    for (Object part : prose.parts()) {
      Object shown = part;
      if (part instanceof NextStep.SetFlag step) {
        String words = Objects.requireNonNullElseGet(onPage(step), () -> below(step, toPaste));
        shown =
            said.isEmpty() || said.toString().endsWith(". ") || said.toString().endsWith("\n")
                ? Blocks.capitalized(words)
                : words;
      }
      parts.add(shown);
      said.append(shown);
    }
    toPaste.forEach(line -> parts.add("\n  " + line));
    return new Prose(parts);
  }

  @Override
  protected @Nullable String address(NextStep.RunCommand other) {
    return clusterFlags == null ? null : ClusterPage.address(other);
  }

  /** A key of a live topic leads to its history. */
  @Override
  protected Element key(Key key) {
    String topic = command.options().get(Flag.TOPIC);
    return topic == null || key.length() == 0
        ? super.key(key)
        : el("a", super.key(key)).with("href", ClusterPage.history(topic, key));
  }

  private @Nullable String onPage(NextStep.SetFlag step) {
    String label = controls.get(step.flags().get(0));
    if (label == null || instructions.containsKey(step)) {
      return instructions.get(step);
    }
    String value = step.values().get(0);
    String control = '"' + label + '"';
    if (step.flags().get(0).placeholder().isEmpty() && !step.verb().isEmpty()) {
      return (step.leftOut() ? "untick " : "tick ") + control;
    } else if (step.leftOut()) {
      return "clear " + control;
    } else if (step.verb().isEmpty()) {
      return value.isEmpty() ? control : control + " set to " + value;
    }
    return value.isEmpty() ? "change " + control : "set " + control + " to " + value;
  }

  private String below(NextStep.SetFlag step, List<String> toPaste) {
    int place = toPaste.indexOf(line(step));
    return (step.verb().isEmpty() ? "the " : "use the ")
        + (toPaste.size() == 1 || place >= ORDINALS.size() ? "" : ORDINALS.get(place) + " ")
        + "command below";
  }

  private String line(NextStep.SetFlag step) {
    return line(command.after(step));
  }

  private String line(NextStep.RunCommand run) {
    return run.line(Objects.toString(clusterFlags, ""));
  }
}
