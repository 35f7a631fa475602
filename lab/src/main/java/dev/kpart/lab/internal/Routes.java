package dev.kpart.lab.internal;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.lab.internal.view.AuditView;
import dev.kpart.lab.internal.view.BadEntry;
import dev.kpart.lab.internal.view.Choices;
import dev.kpart.lab.internal.view.ConsumersView;
import dev.kpart.lab.internal.view.Form;
import dev.kpart.lab.internal.view.KeysView;
import dev.kpart.lab.internal.view.UnkeyedView;
import dev.kpart.lab.internal.view.ViewDrawer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks where each request comes from and how large it is, then answers it. */
final class Routes implements HttpHandler {
  /** Any port, so that a forwarded one works. A rebound DNS name would not be one of these. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost)(:\\d{1,5})?");

  private static final long MOST_DISCARDED_BYTES = 8L * Form.MOST_BYTES;
  private static final String CLUSTER = "/api/cluster";

  private record View(Function<Form, Element> render, Function<Form, ViewDrawer> drawer) {}

  private static final Map<String, View> VIEWS =
      Map.of(
          "/api/keys", new View(KeysView::render, KeysView::drawer),
          "/api/consumers", new View(ConsumersView::render, ConsumersView::drawer),
          "/api/unkeyed", new View(UnkeyedView::render, UnkeyedView::drawer),
          "/api/audit", new View(AuditView::render, AuditView::drawer));

  private final Map<String, Reply> assets = Assets.byPath();
  private final @Nullable ClusterRoute cluster;

  Routes(@Nullable ClusterRoute cluster) {
    this.cluster = cluster;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = answer(exchange);
      if (reply == null) {
        requireNonNull(cluster).answer(exchange);
      } else {
        reply.send(exchange);
      }
      discard(exchange.getRequestBody());
    }
  }

  /** Returns null for a read of the cluster that may go ahead. */
  private @Nullable Reply answer(HttpExchange exchange) throws IOException {
    if (!isLocal(exchange.getRequestHeaders())) {
      return Reply.refusal(403, "The lab answers only its own page, at 127.0.0.1 or localhost.");
    }
    String path = exchange.getRequestURI().getRawPath();
    if (cluster != null && path.equals(CLUSTER) && exchange.getRequestMethod().equals("POST")) {
      return cluster.admits(exchange)
          ? null
          : Reply.refusal(
              403,
              "The cluster's views need the whole address that kpart printed, with its token. Each"
                  + " start of the lab has a new one.");
    }
    View view = VIEWS.get(path);
    Reply fixed =
        path.equals("/api/choices") ? Reply.json(Choices.all(cluster != null)) : assets.get(path);
    if (view == null && fixed == null) {
      return Reply.refusal(404, "There is no such page; the lab is at /.");
    }
    List<String> methods = view != null ? List.of("POST") : List.of("GET", "HEAD");
    if (!methods.contains(exchange.getRequestMethod())) {
      exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
      return Reply.refusal(405, "Use " + methods.get(0) + " here.");
    }
    return view != null ? render(view, exchange) : requireNonNull(fixed);
  }

  private static boolean isLocal(Headers headers) {
    List<String> hosts = headers.getOrDefault("Host", List.of());
    return hosts.size() == 1
        && LOCAL_HOST.matcher(hosts.get(0)).matches()
        && headers.getOrDefault("Origin", List.of()).stream()
            .allMatch(("http://" + hosts.get(0))::equalsIgnoreCase);
  }

  private static Reply render(View view, HttpExchange exchange) throws IOException {
    String declared = exchange.getRequestHeaders().getFirst("Content-Length");
    if (declared != null && Long.parseLong(declared) > Form.MOST_BYTES) {
      return Reply.refusal(413, Form.TOO_LARGE);
    }
    byte[] body = exchange.getRequestBody().readNBytes(Form.MOST_BYTES + 1);
    if (body.length > Form.MOST_BYTES) {
      return Reply.refusal(413, Form.TOO_LARGE);
    }
    Form form = new Form(exchange.getRequestURI().getRawQuery(), body);
    try {
      return Reply.json(Map.of("view", view.render().apply(form)));
    } catch (BadEntry e) {
      // An ordinary answer while someone types, so not an HTTP error.
      return Reply.json(view.drawer().apply(form).failure(e));
    } catch (RuntimeException | Error e) {
      return Reply.refusal(500, Reply.unexpected(e));
    }
  }

  /** A client that is cut off while it sends would see a reset, and not the refusal. */
  private static void discard(InputStream body) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long discarded = 0;
    for (int read = 0; read >= 0 && discarded < MOST_DISCARDED_BYTES; read = body.read(buffer)) {
      discarded += read;
    }
  }
}
