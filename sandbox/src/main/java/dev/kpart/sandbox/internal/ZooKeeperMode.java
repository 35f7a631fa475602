package dev.kpart.sandbox.internal;

import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import scala.Option;

/**
 * Starts ZooKeeper and a broker in the child process. It goes by reflection, because the release
 * that this module is compiled with has neither.
 */
final class ZooKeeperMode {
  static final String CONNECT = "zookeeper.connect";

  private static final int TICK_MS = 3000;
  private static final int MAX_CONNECTIONS = 10;

  private ZooKeeperMode() {}

  /** Returns what shuts the broker down. */
  static AutoCloseable start(Properties settings, Path home) throws Exception {
    startZooKeeper(
        Utils.getPort(settings.getProperty(CONNECT)),
        Files.createDirectories(home.resolve("zookeeper")).toFile());
    Class<?> type = Class.forName("kafka.server.KafkaServer");
    Object broker =
        type.getConstructor(KafkaConfig.class, Time.class, Option.class, boolean.class)
            .newInstance(KafkaConfig.fromProps(settings), Time.SYSTEM, Option.empty(), false);
    call(broker, "startup");
    Waiting.poll(() -> hasMetadata(broker));
    return () -> call(broker, "shutdown");
  }

  /** Until its controller has told it of them, a started broker denies that its topics exist. */
  private static boolean hasMetadata(Object broker) throws Exception {
    Object client = call(broker, "zkClient");
    Object stored =
        client.getClass().getMethod("getAllTopicsInCluster", boolean.class).invoke(client, false);
    Object cache = call(broker, "metadataCache");
    return ((scala.collection.Iterable<?>) call(cache, "getAliveBrokers")).nonEmpty()
        && call(cache, "getAllTopics").equals(stored);
  }

  private static Object call(Object target, String method) throws Exception {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static void startZooKeeper(int port, File data) throws Exception {
    // Its log grows by 64 MB at a time otherwise. The unit is KB.
    System.setProperty("zookeeper.preAllocSize", "1024");
    Class<?> type = Class.forName("org.apache.zookeeper.server.ZooKeeperServer");
    Object server =
        type.getConstructor(File.class, File.class, int.class).newInstance(data, data, TICK_MS);
    Class<?> factory = Class.forName("org.apache.zookeeper.server.ServerCnxnFactory");
    Object listener =
        factory
            .getMethod("createFactory", InetSocketAddress.class, int.class)
            .invoke(
                null,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                MAX_CONNECTIONS);
    factory.getMethod("startup", type).invoke(listener, server);

    // A killed broker's session would hold its id until the session timed out.
    var sessions = (Collection<?>) call(call(server, "getZKDatabase"), "getSessions");
    for (Object session : List.copyOf(sessions)) {
      type.getMethod("closeSession", long.class).invoke(server, session);
    }
  }
}
