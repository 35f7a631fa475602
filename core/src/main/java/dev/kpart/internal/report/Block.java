package dev.kpart.internal.report;

import dev.kpart.internal.Prose;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One piece of a {@link Layout}. */
public sealed interface Block {

  /** The answer. A terminal shows "LABEL subject: sentence". */
  record Headline(Label label, String subject, String sentence) implements Block {}

  /**
   * Wrapped text, beside a label or else indented. A line of it that starts with a space is a
   * command or a setting, and stays whole. A finding is one of these, and another for its fix.
   *
   * @param code of the finding whose message this is
   */
  record Paragraph(@Nullable Label label, int indent, Prose text, @Nullable String code)
      implements Block {
    static final String FIX = "FIX";

    /** Returns whether it says what to do about the paragraph before it. */
    public boolean isFix() {
      return label != null && label.word().equals(FIX);
    }
  }

  /** A line that is never wrapped, such as a command to copy. */
  record Line(Prose text) implements Block {}

  /** An empty line in a terminal. */
  record Gap() implements Block {}

  /**
   * Rows of cells: text, prose, a key, a {@link Label} or a {@link Cell}.
   *
   * @param columns a letter for each: l for left, r for right, w for left with a page's spare
   *     width. A column with a capital letter is only on a page.
   * @param header empty for none
   */
  record Table(String columns, List<String> header, List<? extends List<?>> rows)
      implements Block {}

  /** A number in large type, on a page only. */
  record Figure(String name, String value, @Nullable String detail) implements Block {}

  /** A picture, on a page only. */
  non-sealed interface Chart extends Block {}

  /** The records of each partition, as columns against the ideal. */
  record Columns(List<Long> records) implements Chart {}

  /**
   * Blocks that belong together. A terminal shows them in their place, without the title. A page
   * makes a card of them, below the card of the paragraphs that are in no section.
   *
   * @param half whether the card can stand beside another
   */
  record Section(String title, @Nullable String caption, boolean half, Layout content)
      implements Block {}

  /** Blocks for a page alone, or for a terminal alone. */
  record Only(boolean onPage, Layout content) implements Block {}
}
