package dev.kpart.sandbox.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One broker's directory and child process. A broker's fatal fault halts its JVM, hence a child.
 */
final class Broker {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Path home;
  private final String clusterId;
  private final boolean fullSpeed;
  private final String classPath;
  private volatile @Nullable Process process;
  private volatile @Nullable Freeze freeze;

  /** Another program took a port between choosing and binding it. */
  static final class PortTaken extends IOException {
    PortTaken(String log) {
      super(log);
    }
  }

  Broker(Path home, String clusterId, Properties settings, boolean fullSpeed, String classPath)
      throws IOException {
    this.classPath = classPath;
    this.fullSpeed = fullSpeed;
    this.home = Files.createDirectories(home);
    this.clusterId = clusterId;
    settings.setProperty("log.dirs", home.resolve("data").toString());
    try (OutputStream out = Files.newOutputStream(home.resolve(BrokerMain.SETTINGS))) {
      settings.store(out, null);
    }
  }

  void launch() throws IOException {
    Files.deleteIfExists(home.resolve(BrokerMain.READY));
    process =
        new ProcessBuilder(
                JAVA,
                "-Xms96m",
                "-Xmx512m",
                "-XX:TieredStopAtLevel=" + (fullSpeed ? 4 : 1),
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + home,
                "-cp",
                classPath,
                BrokerMain.class.getName(),
                home.toString(),
                clusterId)
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("output.log").toFile())
            .start();
  }

  /** Whether it serves requests yet. Throws if it never will. */
  boolean isReady() throws IOException {
    Process child = process;
    if (child == null || !child.isAlive()) {
      String log = Files.readString(home.resolve("output.log"));
      throw log.contains("Address already in use")
          ? new PortTaken(log)
          : new IOException("the broker exited: " + log);
    }
    return Files.exists(home.resolve(BrokerMain.READY));
  }

  void freeze() throws IOException {
    Process child = process;
    if (child == null || !child.isAlive()) {
      throw new IOException("it is not running");
    }
    if (freeze == null) {
      freeze = new Freeze(child);
    }
  }

  void thaw() throws IOException {
    Freeze held = freeze;
    if (held != null) {
      freeze = null;
      held.thaw();
    }
  }

  void stop() throws IOException, InterruptedException {
    thaw();
    Process child = process;
    if (child != null && child.isAlive()) {
      child.getOutputStream().write('\n');
      child.getOutputStream().flush();
      child.waitFor(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
    kill();
  }

  void kill() {
    Process child = process;
    if (child != null) {
      // Process.destroyForcibly would also close the child's input, its sign to remove the files.
      child.toHandle().destroyForcibly();
      child.onExit().join();
    }
    Freeze held = freeze;
    if (held != null) {
      freeze = null;
      held.abandon();
    }
  }
}
