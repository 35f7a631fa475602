package dev.kpart.lab.internal;

import dev.kpart.formats.internal.html.HtmlReport;
import dev.kpart.internal.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The page's files, read from the jar once. No request's path ever names a resource. */
final class Assets {
  private Assets() {}

  static Map<String, Reply> byPath() {
    Map<String, Reply> assets = new HashMap<>();
    assets.put("/", read("index.html", "text/html"));
    assets.put("/icon.svg", read("icon.svg", "image/svg+xml"));
    assets.put("/lab.css", read("lab.css", "text/css"));
    assets.put("/kpart.css", new Reply(200, "text/css", HtmlReport.stylesheet()));
    for (String script :
        List.of("main", "view", "form", "address", "server", "dom", "file", "cluster", "result")) {
      assets.put("/" + script + ".js", read(script + ".js", "text/javascript"));
    }
    return assets;
  }

  private static Reply read(String name, String type) {
    return new Reply(200, type, Resources.text(Assets.class, "page/" + name));
  }
}
