package dev.kpart.internal.report;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A report as blocks, in a terminal's order. The text, the HTML file and the lab all draw it. */
public final class Layout {
  /** The columns of a terminal. */
  public static final int WIDTH = 80;

  /** The column at which text beside a label starts. */
  public static final int MARGIN = 6;

  private static final int MOST_ROWS_ON_A_PAGE = 100;

  private final List<Block> blocks = new ArrayList<>();

  /** Returns the blocks that a page draws, or those that a terminal does. */
  public List<Block> blocks(boolean onPage) {
    List<Block> drawn = new ArrayList<>();
    for (Block block : blocks) {
      if (!(block instanceof Block.Only only)) {
        drawn.add(block);
      } else if (only.onPage() == onPage) {
        drawn.addAll(only.content().blocks(onPage));
      }
    }
    return drawn;
  }

  public Layout add(Block block) {
    blocks.add(block);
    return this;
  }

  /** The subject may be empty. */
  public Layout headline(Label label, String subject, String sentence) {
    return add(new Block.Headline(label, subject, sentence));
  }

  public Layout blank() {
    return add(new Block.Gap());
  }

  public Layout line(CharSequence text) {
    return add(new Block.Line(Prose.from(text)));
  }

  public Layout text(CharSequence text) {
    return indented(0, text);
  }

  public Layout indented(int columns, CharSequence text) {
    return add(new Block.Paragraph(null, columns, Prose.from(text), null));
  }

  /** Adds a paragraph beside a label such as CAUSE, unless there is no text. */
  public Layout labelled(String label, @Nullable CharSequence text) {
    return labelled(label, Tone.PLAIN, text);
  }

  public Layout labelled(String label, Tone tone, @Nullable CharSequence text) {
    return text == null
        ? this
        : add(new Block.Paragraph(new Label(label, tone), 0, Prose.from(text), null));
  }

  /** Adds a finding as ERROR, WARN or NOTE, and what to do about it. */
  public Layout finding(Finding finding) {
    message(Label.of(finding.severity()).word(), finding);
    Prose fix = FindingProse.of(finding).fix();
    return fix != null && finding.severity() == Finding.Severity.INFO
        ? indented(MARGIN, fix)
        : labelled("FIX", fix);
  }

  /** Adds only a finding's message, beside a label of the report's own. */
  public Layout message(String label, Finding finding) {
    return add(
        new Block.Paragraph(
            new Label(label, Label.of(finding.severity()).tone()),
            0,
            FindingProse.of(finding).message(),
            finding.code()));
  }

  /** Adds only a finding's fix, if it has one. */
  public Layout fix(String label, Finding finding) {
    return labelled(label, FindingProse.of(finding).fix());
  }

  /** Adds a {@link Block.Table} without a header. */
  public Layout table(String columns, List<? extends List<?>> rows) {
    return table(columns, List.of(), rows);
  }

  public Layout table(String columns, List<String> header, List<? extends List<?>> rows) {
    return add(new Block.Table(columns, header, rows));
  }

  /** Adds a row for each item, of which a terminal shows {@code most}, and says if any is left. */
  public <T> Layout table(
      String columns, List<String> header, List<T> items, int most, Function<T, List<?>> row) {
    for (boolean onPage : new boolean[] {false, true}) {
      int shown = onPage ? MOST_ROWS_ON_A_PAGE : most;
      Layout table =
          only(onPage).table(columns, header, items.stream().limit(shown).map(row).toList());
      if (items.size() > shown) {
        table.indented(
            2,
            Prose.of(
                "and %s more, which %s lists",
                Words.number(items.size() - shown), Flag.FORMAT.to("json")));
      }
    }
    return this;
  }

  public Layout figure(String name, String value, @Nullable String detail) {
    return add(new Block.Figure(name, value, detail));
  }

  /** Adds a {@link Block.Section}, and returns its content to be filled. */
  public Layout section(String title, @Nullable String caption) {
    return nested(content -> new Block.Section(title, caption, false, content));
  }

  /** The same for a card that can stand beside another. */
  public Layout halfSection(String title, @Nullable String caption) {
    return nested(content -> new Block.Section(title, caption, true, content));
  }

  /** Returns a place for blocks that only a page draws. */
  public Layout onPage() {
    return only(true);
  }

  /** Returns a place for blocks that only a terminal draws. */
  public Layout inTerminal() {
    return only(false);
  }

  private Layout only(boolean onPage) {
    return nested(content -> new Block.Only(onPage, content));
  }

  private Layout nested(Function<Layout, Block> holder) {
    Layout content = new Layout();
    add(holder.apply(content));
    return content;
  }
}
