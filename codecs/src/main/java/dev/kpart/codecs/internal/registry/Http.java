package dev.kpart.codecs.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.SchemaRegistry.Unavailable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP exchange within a time limit. It follows no redirect. HttpURLConnection is used since it
 * starts in a fraction of the time that HttpClient takes.
 */
final class Http {
  record Reply(int status, String body, @Nullable String location) {}

  private static final int LARGEST_REPLY = 16 << 20;

  private final @Nullable SSLSocketFactory sockets;
  private final boolean checksHostName;
  private final Duration timeout;

  Http(@Nullable SSLSocketFactory sockets, boolean checksHostName, Duration timeout) {
    this.sockets = sockets;
    this.checksHostName = checksHostName;
    this.timeout = timeout;
  }

  /**
   * Sends a GET, or a POST if there is a form.
   *
   * @param who starts the sentence of a failure
   */
  Reply send(String who, URI url, Map<String, String> headers, @Nullable String form) {
    // A read timeout alone would not end a reply that trickles in.
    FutureTask<Reply> exchange = new FutureTask<>(() -> exchange(url, headers, form));
    Thread thread = new Thread(exchange, "kpart-registry");
    thread.setDaemon(true);
    thread.start();
    try {
      return exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw new Unavailable(Prose.of("%s %s.", who, failure(requireNonNullElse(e.getCause(), e))));
    } catch (TimeoutException e) {
      throw new Unavailable(Prose.of("%s %s.", who, failure(new SocketTimeoutException())));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unavailable(who + " had not answered when kpart was interrupted.");
    }
  }

  private Reply exchange(URI url, Map<String, String> headers, @Nullable String form)
      throws IOException {
    HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
    if (connection instanceof HttpsURLConnection tls) {
      if (sockets != null) {
        tls.setSSLSocketFactory(sockets);
      }
      if (!checksHostName) {
        // The user has turned the check off, as Kafka's clients allow.
        tls.setHostnameVerifier((host, session) -> true);
      }
    }
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) timeout.toMillis());
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setRequestProperty(
        "Accept", "application/vnd.schemaregistry.v1+json, application/json");
    headers.forEach(connection::setRequestProperty);
    if (form != null) {
      connection.setDoOutput(true);
      try (OutputStream out = connection.getOutputStream()) {
        out.write(form.getBytes(UTF_8));
      }
    }
    int status = connection.getResponseCode();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      byte[] body = in == null ? new byte[0] : in.readNBytes(LARGEST_REPLY + 1);
      if (body.length > LARGEST_REPLY) {
        throw new ProtocolException("a reply of over 16 MB");
      }
      return new Reply(status, new String(body, UTF_8), connection.getHeaderField("Location"));
    }
  }

  /** Quotes nothing but a TLS error, which holds no secret. */
  private CharSequence failure(Throwable e) {
    if (e instanceof SocketTimeoutException) {
      return Prose.of(
          "timed out: it did not answer within %s; check it, or %s",
          Words.duration(timeout.toMillis()), Flag.TIMEOUT.after("raise"));
    }
    if (e instanceof UnknownHostException) {
      return "cannot be reached: its host name is unknown";
    }
    if (e instanceof ConnectException || e instanceof NoRouteToHostException) {
      return "cannot be reached: the connection was refused; check its address, and that it is up";
    }
    if (e instanceof SSLException) {
      return String.valueOf(e.getMessage()).contains("PKIX")
          ? "has a TLS certificate that is not trusted; set schema.registry.ssl.truststore.location"
          : "failed the TLS handshake ("
              + Words.shorten(String.valueOf(e.getMessage()), 100)
              + "); check https:// and the schema.registry.ssl settings";
    }
    if (e instanceof IllegalArgumentException) {
      return "was not asked: a login setting has a character that HTTP does not allow";
    }
    return e instanceof ProtocolException
        ? "sent a reply that is too large, or is not HTTP"
        : "broke off the connection; check whether it needs https:// or a client certificate";
  }
}
