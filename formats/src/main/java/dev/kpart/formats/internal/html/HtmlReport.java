package dev.kpart.formats.internal.html;

import static dev.kpart.formats.internal.html.Element.el;

import dev.kpart.internal.ClusterStamp;
import dev.kpart.internal.Resources;
import dev.kpart.internal.Words;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /**
   * What a reader who was handed the file needs first.
   *
   * @param title the command's name, such as "kpart audit"
   * @param topic as it was named, which may be a pattern
   * @param command the whole line, without its secrets
   */
  public record Heading(
      String title,
      @Nullable String topic,
      @Nullable String file,
      ClusterStamp.@Nullable Cluster cluster,
      Instant time,
      String command) {}

  /** Returns the file's text. */
  public static String of(Heading heading, Element report) {
    ClusterStamp.Cluster cluster = heading.cluster();
    Element about =
        el(
            "dl.about",
            entry("Topic", heading.topic()),
            entry("File", heading.file()),
            entry(
                "Cluster",
                cluster == null
                    ? null
                    : cluster.bootstrap()
                        + (cluster.id() == null ? "" : " (id " + cluster.id() + ")")),
            entry("Date", Words.time(heading.time())),
            entry("Command", el("code", heading.command())));
    Element body =
        el("body.report", el("header", el("h1.brand", heading.title()), about), el("main", report));
    String subject = heading.topic() != null ? heading.topic() : heading.file();
    Element title = el("title", heading.title(), subject == null ? null : ": " + subject);
    return TEMPLATE.formatted(title.html(), stylesheet(), body.html());
  }

  private static List<Element> entry(String name, @Nullable Object value) {
    return value == null ? List.of() : List.of(el("dt", name), el("dd", value));
  }

  /** Returns the look that the lab's page shares. */
  public static String stylesheet() {
    return Resources.text(HtmlReport.class, "kpart.css");
  }
}
