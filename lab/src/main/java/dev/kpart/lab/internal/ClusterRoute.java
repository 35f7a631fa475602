package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.Progress;
import dev.kpart.lab.internal.view.ClusterPage;
import dev.kpart.lab.internal.view.ClusterView;
import dev.kpart.lab.internal.view.Form;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;

/**
 * Answers for a view of the cluster with one JSON object a line: the frame, then progress, and last
 * the view or why there is none. The page cancels a read by hanging up.
 */
final class ClusterRoute {
  private static final int MOST_READS_AT_ONCE = 3;
  private static final long PROGRESS_MILLIS = 200;

  private final LabCluster cluster;
  private final Semaphore reads = new Semaphore(MOST_READS_AT_ONCE, true);
  private final String token;

  ClusterRoute(LabCluster cluster) {
    this.cluster =
        new LabCluster(
            cluster.connector(),
            cluster.options().withMemory(cluster.options().memoryBytes() / MOST_READS_AT_ONCE),
            cluster.checkBytes(),
            cluster.flags());
    byte[] secret = new byte[16];
    new SecureRandom().nextBytes(secret);
    token = HexFormat.of().formatHex(secret);
  }

  String token() {
    return token;
  }

  /**
   * Other users of this machine can reach its loopback too, but have not seen the printed address.
   */
  boolean admits(HttpExchange exchange) {
    return MessageDigest.isEqual(
        ("Bearer " + token).getBytes(UTF_8),
        requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "")
            .getBytes(UTF_8));
  }

  void answer(HttpExchange exchange) throws IOException {
    ClusterPage page =
        new ClusterPage(new Form(exchange.getRequestURI().getRawQuery(), new byte[0]));
    ReadProgress progress = new ReadProgress();
    FutureTask<Map<String, ?>> read = new FutureTask<>(() -> read(page, progress));
    Thread reader = new Thread(read, "kpart-lab-read");
    reader.setDaemon(true);
    reader.start();
    try {
      OutputStream out = Reply.startLines(exchange);
      Reply.sendLine(out, Map.of("frame", page.frame()));
      while (reader.isAlive()) {
        Reply.sendLine(out, progress.line());
        reader.join(PROGRESS_MILLIS);
      }
      Reply.sendLine(out, read.get());
    } catch (InterruptedException | ExecutionException closing) {
      Thread.currentThread().interrupt();
    } finally {
      progress.cancel();
      reader.interrupt();
    }
  }

  private Map<String, ?> read(ClusterPage page, Progress progress) throws InterruptedException {
    progress.start("waiting for other reads", -1, "");
    reads.acquire();
    try (Connection connection = connect(progress)) {
      return new ClusterView(page, cluster, connection, progress).render();

    } catch (BadInputException | IncompleteException e) {
      return page.drawer(cluster.flags()).failure(e);
    } catch (RuntimeException | Error e) {
      return Map.of("message", Reply.unexpected(e));
    } finally {
      reads.release();
    }
  }

  private Connection connect(Progress progress) {
    progress.start("connecting", -1, "");
    Connection connection = cluster.connector().get();
    progress.finish();
    return connection;
  }
}
