package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Resources;

/** Wraps a report in one file that has no script and may load nothing. */
public final class HtmlReport {
  private static final String TEMPLATE =
      """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      %s
      <style>
      %s</style>
      </head>
      %s
      </html>
      """;

  private HtmlReport() {}

  /** Returns the file's text. The title is the command, such as "kpart audit". */
  public static String of(String title, Element report) {
    Element body = el("body.report", el("h1.brand", title), el("main", report));
    return TEMPLATE.formatted(el("title", title).html(), stylesheet(), body.html());
  }

  /** Returns a report with a last line that names its cluster. */
  public static Element stamped(Element report, ClusterStamp stamp) {
    return el("div", report, el("p", stamp.sentence()));
  }

  /** Returns the look that the lab's page shares. */
  public static String stylesheet() {
    return Resources.text(HtmlReport.class, "kpart.css");
  }
}
