package dev.kpart.lab.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** A response, sent with the headers that confine the page. */
record Reply(int status, String type, String body) {
  /** Trusted types make the browser refuse any attempt to turn a string into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final ObjectMapper JSON = new ObjectMapper();

  static Reply refusal(int status, String reason) {
    return new Reply(status, "text/plain", reason + "\n");
  }

  static Reply json(Object value) throws JsonProcessingException {
    return new Reply(200, "application/json", JSON.writeValueAsString(value));
  }

  /** Words a failure that no view expects. If it escaped, the page would think the lab gone. */
  static String unexpected(Throwable failure) {
    return failure instanceof OutOfMemoryError
        ? "Out of memory; restart the lab with KPART_OPTS=-Xmx4g."
        : failure instanceof StackOverflowError
            ? "This is nested too deeply to read."
            : "Stopped by an unexpected "
                + failure.getClass().getSimpleName()
                + ", which is a bug.";
  }

  /** Starts a response of JSON objects, each of which is sent as soon as it is known. */
  static OutputStream startLines(HttpExchange exchange) throws IOException {
    setHeaders(exchange, "application/x-ndjson");
    exchange.sendResponseHeaders(200, 0);
    return exchange.getResponseBody();
  }

  static void sendLine(OutputStream out, Object value) throws IOException {
    out.write((JSON.writeValueAsString(value) + "\n").getBytes(StandardCharsets.UTF_8));
    out.flush();
  }

  private static void setHeaders(HttpExchange exchange, String type) {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type + "; charset=utf-8");
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Cache-Control", "no-store");
  }

  void send(HttpExchange exchange) throws IOException {
    setHeaders(exchange, type);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.getResponseBody().flush();
  }
}
