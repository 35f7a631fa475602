package dev.kpart.sandbox.internal;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * The child process: one broker, which lives as long as its standard input stays open. It also runs
 * on the jars of older releases, so it may use only what they have too.
 */
final class BrokerMain {
  static final String SETTINGS = "server.properties";
  static final String READY = "ready";

  private BrokerMain() {}

  /** Takes the broker's directory and the cluster id. */
  public static void main(String[] args) {
    Path home = Path.of(args[0]);
    CompletableFuture<AutoCloseable> started = new CompletableFuture<>();
    new Thread(() -> obeyParent(home, started)).start();
    try {
      Properties settings = Utils.loadProps(home.resolve(SETTINGS).toString());
      System.setProperty(
          "org.apache.kafka.sasl.oauthbearer.allowed.urls",
          settings.getProperty("sasl.oauthbearer.jwks.endpoint.url", ""));
      started.complete(
          settings.containsKey(ZooKeeperMode.CONNECT)
              ? ZooKeeperMode.start(settings, home)
              : startInKraftMode(settings, args[1]));
      Files.createFile(home.resolve(READY));
    } catch (Exception | Error e) {
      e.printStackTrace(System.err);
      Runtime.getRuntime().halt(1);
    }
  }

  private static AutoCloseable startInKraftMode(Properties settings, String clusterId)
      throws Exception {
    format(settings, clusterId);
    KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    return server::shutdown;
  }

  private static void format(Properties settings, String clusterId) throws Exception {
    String data = settings.getProperty("log.dirs");
    if (!Files.exists(Path.of(data, "meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
          .setClusterId(clusterId)
          .setDirectories(List.of(data))
          .setMetadataLogDirectory(data)
          .setControllerListenerName("CONTROLLER")
          .run();
    }
  }

  /** A byte asks for a clean shutdown. The end of the input means that the parent has died. */
  private static void obeyParent(Path home, CompletableFuture<AutoCloseable> started) {
    try {
      if (System.in.read() >= 0) {
        started.join().close();
      } else {
        RemoverMain.removeAfterExit(home.resolve("..").normalize());
      }
    } catch (Exception e) {
      // Whatever failed, the broker must not outlive its parent.
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
