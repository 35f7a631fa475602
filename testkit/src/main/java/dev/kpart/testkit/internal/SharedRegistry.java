package dev.kpart.testkit.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One real schema registry, Apicurio, for all the tests of a JVM. It is started on first use. */
public final class SharedRegistry {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static @Nullable String url;

  private SharedRegistry() {}

  /** Returns the address of its Confluent-compatible API. */
  public static synchronized String url() {
    if (url == null) {
      url = start();
    }
    return url;
  }

  /** Adds a version to a subject, and returns the registry's reply, which has the id. */
  public static String register(String subject, String request) {
    HttpResponse<String> reply =
        send(
            HttpRequest.newBuilder(URI.create(url() + "/subjects/" + subject + "/versions"))
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(HttpRequest.BodyPublishers.ofString(request)));
    if (reply.statusCode() != 200) {
      throw new AssertionError("The registry refused " + request + ": " + reply.body());
    }
    return reply.body();
  }

  private static String start() {
    Path jar = Programs.root().resolve("testkit/registry/target/registry-1-runner.jar");
    Programs.require(Files.exists(jar), "The schema registry in testkit/registry");
    int port = freePort();
    Run.Running registry =
        Run.java("-Xmx512m", "-Dquarkus.http.port=" + port, "-jar", jar.toString()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(registry::close));
    String address = "http://127.0.0.1:" + port + "/apis/ccompat/v6";
    registry.awaitServing(address + "/subjects");
    return address;
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns a loopback port that nothing listens on. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
