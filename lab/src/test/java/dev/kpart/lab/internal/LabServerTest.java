package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.internal.BadInputException;
import dev.kpart.lab.internal.view.Form;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabServerTest {
  private static final LabServer LAB = LabServer.start(0, null);
  private static final int PORT = URI.create(LAB.address()).getPort();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @AfterAll
  static void stop() {
    LAB.close();
  }

  @Test
  void listensOnLoopbackAndConfinesItsPage() throws IOException {
    assertThat(LAB.address()).startsWith("http://127.0.0.1:");
    assertThat(raw("GET /", "localhost:PORT", null))
        .contains("default-src 'none'", "frame-ancestors 'none'", "nosniff")
        .doesNotContain("unsafe-", "Access-control");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /, 127.0.0.1:PORT, , 200",
    "GET /, localhost:PORT, http://localhost:PORT, 200",
    "HEAD /, localhost:PORT, , 200",
    "GET /, other.example:PORT, , 403",
    "GET /, localhost.other.example, , 403",
    "GET /, , , 403",
    "POST /api/audit, 127.0.0.1:PORT, http://other.example, 403",
    "POST /api/audit, 127.0.0.1:PORT, http://127.0.0.1:1, 403",
    "POST /api/audit, 127.0.0.1:PORT, null, 403",
    "GET /../Routes.class, localhost, , 404",
    "GET /page/main.js, localhost, , 404",
    "GET /api/keys, localhost, , 405",
    "POST /, localhost, , 405",
    "POST /api/keys?to=%zz, localhost, , 400"
  })
  void answersOnlyItsOwnPageAndRoutes(String request, String host, String origin, int status)
      throws IOException {
    assertThat(raw(request, host, origin)).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void refusesALargeBodyWhetherOrNotItsLengthIsDeclared() throws Exception {
    byte[] large = new byte[Form.MOST_BYTES + 1];

    for (BodyPublisher body :
        new BodyPublisher[] {
          BodyPublishers.ofByteArray(large),
          BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large))
        }) {
      HttpResponse<String> response = post("audit", body);
      assertThat(response.statusCode()).isEqualTo(413);
      assertThat(response.body()).contains("32 MiB", "-i FILE");
    }
  }

  @Test
  void readsGzipUpToTheSameLimit() throws Exception {
    assertThat(post("keys?partitions=3&to=6", gzip("KH01\nKH03\n".getBytes(UTF_8))).body())
        .contains("1 of 2 moves");
    assertThat(post("audit", gzip(new byte[Form.MOST_BYTES + 1])).body())
        .contains("too large once unpacked");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "keys?partitions=3,6&to=6 | partitions",
        "keys?partitions=3&to=100001 | to",
        "keys?partitions=3&to=6&client=nope | client",
        "keys?partitions=3&to=6&counts=1,x | counts",
        "keys?partitions=3&to=6&type=avro&schema=x | schema",
        "keys?partitions=3&to=6&weights=on | keys",
        "consumers?topics=orders&consumers=2 | topics",
        "consumers?topics=a:20000&consumers=2&scenario=join | topics",
        "consumers?topics=a:2&consumers=2&scenario=dance | scenario",
        "unkeyed?partitions=6&records=9&size=1&seed=1&rate=0 | rate",
        "unkeyed?partitions=6&records=1000001&size=1&seed=1 | records",
        "audit?format=xml | format"
      })
  void namesTheFieldThatIsWrong(String request, String field) throws Exception {
    assertThat(post(request, BodyPublishers.ofString("KH01\nKH02\n")).body())
        .contains("\"field\":\"" + field + "\"");
  }

  @Test
  void saysWhenThePortIsTaken() {
    assertThatThrownBy(() -> LabServer.start(PORT, null))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("--port");
  }

  private static BodyPublisher gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return BodyPublishers.ofByteArray(packed.toByteArray());
  }

  private static HttpResponse<String> post(String route, BodyPublisher body) throws Exception {
    URI uri = URI.create(LAB.address() + "api/" + route);
    return CLIENT.send(
        HttpRequest.newBuilder(uri).POST(body).build(), HttpResponse.BodyHandlers.ofString());
  }

  /** The JDK's client will not send a Host header of the caller's choosing. */
  private static String raw(String request, String host, String origin) throws IOException {
    String head =
        request
            + " HTTP/1.1\r\n"
            + (host == null ? "" : "Host: " + host + "\r\n")
            + (origin == null ? "" : "Origin: " + origin + "\r\n")
            + "Connection: close\r\n\r\n";
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), PORT)) {
      socket.getOutputStream().write(head.replace("PORT", String.valueOf(PORT)).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
