package dev.kpart.lab.internal;

import com.sun.net.httpserver.HttpServer;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves the lab on loopback until it is closed. */
public final class LabServer implements AutoCloseable {
  /** The same port each time keeps saved and shared links working. */
  public static final int USUAL_PORT = 7092;

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final @Nullable ClusterRoute cluster;

  private LabServer(HttpServer server, @Nullable LabCluster readable) {
    cluster = readable == null ? null : new ClusterRoute(readable);
    this.server = server;
    server.createContext("/", new Routes(cluster));
    server.setExecutor(threads);
    server.start();
  }

  /**
   * Starts on the usual port, or on any other if that is taken. Without a cluster, it reaches none.
   */
  public static LabServer start(@Nullable LabCluster cluster) {
    try {
      return start(USUAL_PORT, cluster);
    } catch (BadInputException taken) {
      return start(0, cluster);
    }
  }

  /** Starts on this port; 0 takes any free one. */
  public static LabServer start(int port, @Nullable LabCluster cluster) {
    if (port < 0 || port > 65_535) {
      throw new BadInputException(
          Prose.of("%s must be from 0 to 65535, but is %s.", Flag.PORT, port));
    }
    // Otherwise each answer waits 40 ms for the browser to acknowledge its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      return new LabServer(HttpServer.create(new InetSocketAddress(loopback, port), 0), cluster);
    } catch (IOException e) {
      throw new BadInputException(
          Prose.of(
              "Cannot listen on port %s (%s); name another with %s, or 0 for any free one.",
              port, e, Flag.PORT),
          e);
    }
  }

  public String address() {
    return "http://%s:%s/%s"
        .formatted(
            server.getAddress().getHostString(),
            server.getAddress().getPort(),
            cluster == null ? "" : "?token=" + cluster.token());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
