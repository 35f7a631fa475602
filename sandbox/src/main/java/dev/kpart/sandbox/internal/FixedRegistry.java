package dev.kpart.sandbox.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Serves one subject's Avro schemas on 127.0.0.1 as a registry would. Version N has the id N. */
public final class FixedRegistry implements AutoCloseable {
  private final Map<String, String> replies = new HashMap<>();
  private final HttpServer server;

  /** The schemas are written with single quotes. */
  public FixedRegistry(String subject, List<String> versions) {
    String path = "/subjects/" + subject + "/versions";
    replies.put(path, IntStream.rangeClosed(1, versions.size()).boxed().toList().toString());
    for (int id = 1; id <= versions.size(); id++) {
      String schema =
          "{\"id\":%s,\"schema\":\"%s\"}".formatted(id, versions.get(id - 1).replace("'", "\\\""));
      replies.put(path + "/" + id, schema);
      replies.put("/schemas/ids/" + id, schema);
      replies.put(
          "/schemas/ids/" + id + "/versions",
          "[{\"subject\":\"%s\",\"version\":%s}]".formatted(subject, id));
    }
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw Waiting.failure("start a schema registry", e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String reply = replies.get(exchange.getRequestURI().getPath());
      exchange.sendResponseHeaders(reply == null ? 404 : 200, 0);
      exchange
          .getResponseBody()
          .write(requireNonNullElse(reply, "{\"error_code\":40401}").getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
