package dev.kpart.testkit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a program: {@code Run.kpart("locate", "KH01", "-n", "8").finish().out()}. */
public final class Run {
  private final ProcessBuilder builder;
  private byte[] stdin = new byte[0];
  private Duration timeout = Await.PATIENCE;

  private Run(List<String> command) {
    builder = new ProcessBuilder(command);
  }

  public static Run of(String... command) {
    return of(List.of(command));
  }

  public static Run of(List<String> command) {
    return new Run(command);
  }

  /** Another JVM like this one, which starts quickly. */
  public static Run java(String... args) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return of(
        Stream.concat(
                Stream.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), Stream.of(args))
            .toList());
  }

  /** The packaged command, which exists only in {@code mvn verify}. */
  public static Run kpart(String... args) {
    return kpart(List.of(args));
  }

  public static Run kpart(List<String> args) {
    List<String> command = new ArrayList<>(List.of(launcher().toString()));
    command.addAll(args);
    Run run = new Run(command);
    run.builder.environment().keySet().removeIf(variable -> variable.matches("(KPART|AWS)_.*"));
    return run.env("JAVA_HOME", System.getProperty("java.home"))
        .env("KPART_OPTS", "-XX:TieredStopAtLevel=1")
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .env("LC_ALL", "C.UTF-8");
  }

  public static Path launcher() {
    String name = "kpart-" + System.getProperty("kpart.version");
    return Programs.root().resolve(Path.of("cli/target/dist", name, name, "bin/kpart"));
  }

  public Run stdin(String text) {
    return stdin(text.getBytes(UTF_8));
  }

  public Run stdin(byte[] bytes) {
    stdin = bytes.clone();
    return this;
  }

  public Run env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public Run in(Path directory) {
    builder.directory(directory.toFile());
    return this;
  }

  public Run timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  /** Runs to the end. */
  public Result finish() {
    try (Running running = start()) {
      return running.finish();
    }
  }

  /** Starts the program and leaves it running. Closing the result kills it. */
  public Running start() {
    try {
      return new Running();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How a program ended, and what it printed. */
  public record Result(int exit, String out, String err) {
    /** Fails, showing the output, unless the exit code is this one. */
    public Result expectExit(int expected) {
      if (exit != expected) {
        throw new AssertionError("Expected exit " + expected + ", not " + exit + "\n" + out + err);
      }
      return this;
    }
  }

  /** A started program. Its streams are files, so it never blocks on a full pipe. */
  public final class Running implements AutoCloseable {
    private final Path in = Files.write(Files.createTempFile("kpart-test", ".in"), stdin);
    private final Path out = Files.createTempFile("kpart-test", ".out");
    private final Path err = Files.createTempFile("kpart-test", ".err");
    private final Process process;

    private Running() throws IOException {
      builder.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
      process = builder.start();
    }

    public Process process() {
      return process;
    }

    /** Standard output so far. */
    public String out() {
      return read(out);
    }

    public String err() {
      return read(err);
    }

    /** Waits until this server answers a request for an address, and fails if it ends first. */
    public void awaitServing(String url) {
      Await.until(
          url + " answers",
          () -> {
            if (!process.isAlive()) {
              throw new AssertionError(out() + err());
            }
            try (InputStream reply = URI.create(url).toURL().openStream()) {
              return reply.read() >= 0;
            } catch (IOException notYet) {
              return false;
            }
          });
    }

    public Result finish() {
      try {
        if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new AssertionError(builder.command() + " did not end\n" + out() + err());
        }
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      return new Result(process.exitValue(), out(), err());
    }

    @Override
    public void close() {
      process.destroyForcibly().onExit().join();
      List.of(in, out, err).forEach(file -> file.toFile().delete());
    }

    private static String read(Path file) {
      try {
        return new String(Files.readAllBytes(file), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
