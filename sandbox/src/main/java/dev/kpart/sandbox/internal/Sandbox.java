package dev.kpart.sandbox.internal;

import static dev.kpart.sandbox.internal.Waiting.attempt;
import static dev.kpart.sandbox.internal.Waiting.failure;
import static dev.kpart.sandbox.internal.Waiting.poll;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway Kafka cluster on 127.0.0.1. Its brokers, numbered from 0, are child processes; they
 * and their files go on close, on Ctrl-C, and when this process is killed.
 */
public final class Sandbox implements AutoCloseable {

  private static final int PORT_ATTEMPTS = 4;

  private final Path directory;
  private final List<Broker> brokers = new CopyOnWriteArrayList<>();
  private final Thread onExit = new Thread(this::remove);
  private @Nullable BrokerSettings settings;
  private @Nullable Admin admin;

  /** Starts one broker with a plaintext listener. */
  public static Sandbox start() {
    return builder().start();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** What a sandbox may have beyond the defaults. */
  public static final class Builder {
    private final Map<String, String> properties = new HashMap<>();
    private int brokers = 1;
    private boolean secure;
    private boolean fullSpeed;
    private boolean zooKeeper;
    private String classPath = System.getProperty("java.class.path");

    private Builder() {}

    public Builder property(String name, String value) {
      properties.put(name, value);
      return this;
    }

    /** Topics then have three replicas, and the cluster survives the loss of any one broker. */
    public Builder threeBrokers() {
      brokers = 3;
      return this;
    }

    /** Adds a listener for each other security protocol, and the authorizer: see Security. */
    public Builder secure() {
      secure = true;
      return this;
    }

    /** Trades a quick start for the optimising compiler, as a benchmark needs. */
    public Builder fullSpeed() {
      fullSpeed = true;
      return this;
    }

    /** Runs the brokers on another release's jars, given as a class path, and not on this JVM's. */
    public Builder release(String jars) {
      URL sandbox = BrokerMain.class.getProtectionDomain().getCodeSource().getLocation();
      classPath = jars + File.pathSeparator + Path.of(URI.create(sandbox.toString()));
      return this;
    }

    /** For a release before 4.0. ZooKeeper shares the process of the one broker, and its fate. */
    public Builder zooKeeper() {
      zooKeeper = true;
      return this;
    }

    public Sandbox start() {
      if (zooKeeper && brokers > 1) {
        throw new IllegalStateException(
            "A sandbox with ZooKeeper has one broker, not " + brokers + ".");
      }
      for (int attempt = 1; ; attempt++) {
        Sandbox sandbox = new Sandbox();
        try {
          attempt("start a Kafka broker", () -> sandbox.launch(this));
          return sandbox;
        } catch (RuntimeException e) {
          sandbox.close();
          if (!(e.getCause() instanceof Broker.PortTaken) || attempt == PORT_ATTEMPTS) {
            throw e;
          }
        }
      }
    }
  }

  private Sandbox() {
    try {
      directory = Files.createTempDirectory("kpart-sandbox-");
    } catch (IOException e) {
      throw new SandboxException("Cannot create the broker's directory: " + e.getMessage(), e);
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  public String bootstrapServers() {
    return bootstrapServers(SecurityProtocol.PLAINTEXT);
  }

  public String bootstrapServers(SecurityProtocol protocol) {
    return requireNonNull(settings).addresses(protocol.name);
  }

  /** What a client needs for that listener. The user, one of Security's, matters only to SASL. */
  public Map<String, String> clientProperties(SecurityProtocol protocol, String user) {
    return Security.clientProperties(protocol, user, keyStore());
  }

  /** Ends a broker with SIGKILL. */
  public void kill(int broker) {
    brokers.get(broker).kill();
  }

  /** Returns where a broker keeps a partition's log, for a test that damages it. */
  public Path logDirectory(int broker, String topic, int partition) {
    return directory.resolve(Path.of("broker-" + broker, "data", topic + "-" + partition));
  }

  /** Suspends a broker with SIGSTOP: its connections stay open, and nothing answers on them. */
  public void freeze(int broker) {
    attempt("freeze broker " + broker, brokers.get(broker)::freeze);
  }

  /** Lets a frozen broker go on, with SIGCONT. */
  public void thaw(int broker) {
    attempt("thaw broker " + broker, brokers.get(broker)::thaw);
  }

  /** Shuts a broker down cleanly. */
  public void stop(int broker) {
    attempt("stop broker " + broker, brokers.get(broker)::stop);
  }

  /**
   * Starts a broker again on its ports and data, stopping it first if it runs, and waits for it.
   */
  public void restart(int broker) {
    stop(broker);
    attempt("restart broker " + broker, () -> launch(List.of(brokers.get(broker))));
  }

  /** The sandbox's own client, allowed to do anything. Do not close it. */
  public synchronized Admin admin() {
    if (admin == null) {
      admin = Admin.create(clientDefaults());
    }
    return admin;
  }

  public KafkaProducer<byte[], byte[]> producer() {
    return producer(Map.of());
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, ?> overrides) {
    Map<String, Object> properties = clientDefaults();
    properties.putAll(overrides);
    return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public void createTopic(String topic, int partitions) {
    createTopic(topic, partitions, Map.of());
  }

  /**
   * Creates a topic with a replica on every broker, and waits until each partition has a leader.
   */
  public void createTopic(String topic, int partitions, Map<String, String> configs) {
    NewTopic request = new NewTopic(topic, partitions, (short) brokers.size()).configs(configs);
    get(admin().createTopics(List.of(request)).all());
    new TopicReadiness(admin()).await(topic, partitions);
  }

  /** Adds partitions. Only a producer made after this is sure to use them. */
  public void growTopic(String topic, int partitions) {
    get(admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    new TopicReadiness(admin()).await(topic, partitions);
  }

  /** Waits for the result of an admin call or a send. */
  public static <T> T get(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException | InterruptedException e) {
      throw failure("complete a request", e);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      if (admin != null) {
        admin.close(Duration.ZERO);
      }
    }
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook is running and finds nothing left.
    }
  }

  private void launch(Builder options) throws Exception {
    if (options.secure) {
      Security.createKeyStore(keyStore());
    }
    BrokerSettings chosen = new BrokerSettings(options.brokers, options.secure ? keyStore() : null);
    settings = chosen;
    String clusterId = Uuid.randomUuid().toString();
    for (int id = 0; id < options.brokers; id++) {
      Properties properties = chosen.of(id);
      if (options.zooKeeper) {
        chosen.useZooKeeper(properties);
      }
      properties.putAll(options.properties);
      Path home = directory.resolve("broker-" + id);
      brokers.add(new Broker(home, clusterId, properties, options.fullSpeed, options.classPath));
    }
    launch(brokers);
  }

  private void launch(List<Broker> starting) throws Exception {
    for (Broker broker : starting) {
      broker.launch();
    }
    poll(
        () -> {
          boolean ready = true;
          for (Broker broker : starting) {
            ready &= broker.isReady();
          }
          return ready;
        });
  }

  private Map<String, Object> clientDefaults() {
    return new HashMap<>(
        Map.of(
            "bootstrap.servers",
            bootstrapServers(),
            "retry.backoff.ms",
            20,
            "reconnect.backoff.max.ms",
            250,
            "enable.metrics.push",
            false));
  }

  private Path keyStore() {
    return directory.resolve("sandbox.p12");
  }

  private void remove() {
    brokers.forEach(Broker::kill);
    try {
      Utils.delete(directory.toFile());
    } catch (IOException e) {
      // Close and the exit hook may both be removing it.
    }
  }
}
