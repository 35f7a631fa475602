package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.grow.GrowthLayout;
import dev.kpart.internal.order.OrderLayout;
import dev.kpart.internal.origins.Timeline;
import dev.kpart.internal.report.Block;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Label;
import dev.kpart.internal.report.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws a layout as HTML: an article for each headline, with its figures, findings and cards. */
public class HtmlDrawer {

  public final Element draw(Layout layout) {
    List<List<Block>> articles = new ArrayList<>();
    for (Block block : layout.blocks(true)) {
      if (block instanceof Block.Headline || articles.isEmpty()) {
        articles.add(new ArrayList<>());
      }
      articles.get(articles.size() - 1).add(block);
    }
    return articles.size() == 1
        ? article(articles.get(0))
        : el("div", articles.stream().map(this::article));
  }

  /** Draws a card of findings; null if there are none. */
  public final @Nullable Element findings(String title, List<Finding> findings) {
    Layout layout = new Layout();
    findings.forEach(layout::finding);
    return card(title, null, layout.blocks(true));
  }

  /** Draws blocks for a place on a card that is made by hand. */
  public final List<Element> content(Layout layout) {
    return content(layout.blocks(true));
  }

  /** Returns prose as this page puts it. A file puts it as the command does. */
  public Prose reworded(Prose prose) {
    return prose;
  }

  /** Returns where this page shows what a command would print, if it does. */
  protected @Nullable String address(NextStep.RunCommand command) {
    return null;
  }

  protected Element key(Key key) {
    return Blocks.key(key);
  }

  private Element article(List<Block> blocks) {
    Element header = el("div");
    Element figures = Blocks.figures();
    List<Block> loose = new ArrayList<>();
    List<Element> cards = new ArrayList<>();
    Element pair = null;
    for (Block block : blocks) {
      if (block instanceof Block.Headline headline) {
        header = header(headline);
      } else if (block instanceof Block.Figure figure) {
        figures.add(Blocks.figure(figure.name(), figure.value(), figure.detail()));
      } else if (block instanceof Timeline timeline) {
        cards.add(TimelineChart.card(timeline, this::key));
      } else if (block instanceof OrderLayout.Picture picture) {
        cards.add(OrderChart.card(picture, key(picture.excerpt().key())));
      } else if (block instanceof GrowthLayout.Matrix matrix) {
        cards.add(HeatMap.card(matrix.report(), (counts, figure) -> figure));
      } else if (block instanceof Block.Section section) {
        Element card = card(section.title(), section.caption(), section.content().blocks(true));
        if (card != null && section.half() && pair != null) {
          pair.add(card);
          pair = null;
        } else if (card != null) {
          pair = section.half() ? Blocks.beside(card) : null;
          cards.add(pair == null ? card : pair);
        }
      } else {
        loose.add(block);
      }
    }
    return el(
        "article",
        header.children().isEmpty() ? null : header,
        figures.children().isEmpty() ? null : figures,
        card("Findings", null, loose),
        cards);
  }

  /** Of a sentence with several lines, the first is in large type. */
  private static Element header(Block.Headline headline) {
    List<String> lines = headline.sentence().lines().toList();
    String first = lines.get(0);
    return el(
        "header.verdict",
        el(
            "p.subject",
            Blocks.badge(headline.label()),
            " ",
            headline.subject(),
            lines.stream().skip(1)),
        el("h2.headline", headline.subject().isEmpty() ? first : Blocks.capitalized(first)));
  }

  /** Returns null if there is nothing to put on it. */
  private @Nullable Element card(String title, @Nullable String caption, List<Block> blocks) {
    List<Element> content = content(blocks);
    return content.isEmpty() ? null : Blocks.card(title, caption, content);
  }

  private List<Element> content(List<Block> blocks) {
    List<Element> content = new ArrayList<>();
    Element list = null;
    Element item = null;
    for (Block block : blocks) {
      if (block instanceof Block.Paragraph paragraph) {
        Label label = paragraph.label();
        Stream<Element> text = prose(paragraph.text()).stream();
        if (label == null) {
          text.forEach(item == null ? content::add : item::add);
        } else if (item != null && paragraph.isFix()) {
          item.add(el("div.fix", el("strong", "Fix"), el("div", text)));
        } else {
          if (list == null) {
            list = el("ul.findings");
            content.add(list);
          }
          item = el("div", text);
          Element row = el("li", Blocks.badge(label), item);
          list.add(paragraph.code() == null ? row : row.with("data-code", paragraph.code()));
        }
      } else if (block instanceof Block.Line line) {
        Element pre = el("pre", reworded(line.text()).parts().stream().map(this::part));
        if (item == null) {
          content.add(pre);
        } else {
          item.add(pre);
        }
      } else if (block instanceof Block.Table table && !table.rows().isEmpty()) {
        content.add(table(table));
        list = null;
        item = null;
      } else if (block instanceof Block.Columns columns) {
        content.add(
            Charts.columns(columns.records().stream().mapToLong(Long::longValue).toArray()));
      } else if (block instanceof Block.Section || block instanceof Block.Chart) {
        throw new IllegalArgumentException("A card cannot hold " + block);
      }
    }
    return content;
  }

  private Element table(Block.Table table) {
    String columns = table.columns().toLowerCase(Locale.ROOT);
    List<String> header = table.header();
    Stream<List<Object>> rows =
        table.rows().stream().map(row -> row.stream().map(this::part).toList());
    boolean hasBars = table.rows().get(0).stream().anyMatch(Cell.Bar.class::isInstance);
    return columns.length() > (hasBars ? 6 : 4) || header.isEmpty()
        ? Blocks.wideTable(columns, header, rows)
        : Blocks.table(columns, header, rows);
  }

  /** Splits prose into paragraphs. A line that starts with a space is a command or setting. */
  private List<Element> prose(Prose prose) {
    List<Element> lines = new ArrayList<>();
    boolean open = false;
    for (Object part : reworded(prose).parts()) {
      Object[] pieces = part instanceof String text ? text.split("\n", -1) : new Object[] {part};
      for (int i = 0; i < pieces.length; i++) {
        open &= i == 0;
        if (open) {
          lines.get(lines.size() - 1).add(part(pieces[i]));
        } else if (!pieces[i].equals("")) {
          lines.add(
              pieces[i] instanceof String text && text.startsWith(" ")
                  ? el("pre", text.replaceFirst("^ {1,2}", ""))
                  : el("p", part(pieces[i])));
          open = true;
        }
      }
    }
    return lines;
  }

  /** Draws a cell, or a part of some prose. */
  private Object part(Object part) {
    if (part instanceof Key key) {
      return key(key);
    } else if (part instanceof Label label) {
      return Blocks.badge(label);
    } else if (part instanceof Prose prose) {
      return prose(prose);
    } else if (part instanceof List<?> several) {
      return several.stream().map(this::part).toList();
    } else if (part instanceof NextStep.RunCommand command) {
      return link(command.toString(), command);
    } else if (part instanceof Cell.Linked linked) {
      return link(linked.name(), linked.command());
    } else if (part instanceof Cell.Clipped clipped) {
      return part(clipped.whole());
    } else if (part instanceof Cell.Partition partition) {
      return Charts.partition(partition.number());
    } else if (part instanceof Cell.Bar bar) {
      return bar.mark() == null
          ? Charts.span(0, bar.value(), bar.most())
          : Charts.bar(bar.value(), bar.mark(), bar.most());
    }
    return part;
  }

  private Object link(String text, NextStep.RunCommand command) {
    String address = address(command);
    return address == null ? text : el("a", text).with("href", address);
  }
}
