package dev.kpart.lab.internal;

import com.sun.net.httpserver.HttpServer;
import dev.kpart.internal.BadInputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves the lab on loopback until it is closed. */
public final class LabServer implements AutoCloseable {
  /** The same port each time keeps saved and shared links working. */
  public static final int USUAL_PORT = 7092;

  private static final int THREADS = 6;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  private LabServer(HttpServer server) {
    this.server = server;
    server.createContext("/", new Routes());
    server.setExecutor(threads);
    server.start();
  }

  /** Starts on the usual port, or on any other if that is taken. */
  public static LabServer start() {
    try {
      return start(USUAL_PORT);
    } catch (BadInputException taken) {
      return start(0);
    }
  }

  /** Starts on this port; 0 takes any free one. */
  public static LabServer start(int port) {
    if (port < 0 || port > 65_535) {
      throw new BadInputException("--port must be from 0 to 65535, but is " + port + ".");
    }
    // Otherwise each answer waits 40 ms for the browser to acknowledge its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      return new LabServer(HttpServer.create(new InetSocketAddress(loopback, port), 0));
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot listen on port %d (%s); name another with --port, or 0 for any free one."
              .formatted(port, e.getMessage()),
          e);
    }
  }

  public String address() {
    return "http://%s:%s/"
        .formatted(server.getAddress().getHostString(), server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
