package dev.kpart.cluster.internal;

import dev.kpart.internal.BadInputException;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The logins that Kafka's client lacks, such as Amazon MSK's. Their jars lie in lib/logins, off the
 * class path, so that only a run that names one of their classes opens them.
 */
final class LoginPlugins {
  private LoginPlugins() {}

  /** One loader for the process, since a plug-in registers its SASL mechanism once. */
  private static final class Jars {
    static final Path FOLDER =
        Path.of(
                URI.create(
                    LoginPlugins.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
            .resolveSibling("logins");
    static final ClassLoader LOADER = load();

    private static ClassLoader load() {
      List<URL> jars = new ArrayList<>();
      try {
        for (File jar :
            Stream.ofNullable(FOLDER.toFile().listFiles()).flatMap(Stream::of).sorted().toList()) {
          jars.add(jar.toURI().toURL());
        }
      } catch (MalformedURLException e) {
        throw new IllegalStateException(e);
      }
      return new URLClassLoader(jars.toArray(URL[]::new), LoginPlugins.class.getClassLoader());
    }
  }

  /** Makes a client that can load these classes. Kafka and JAAS ask the thread for its loader. */
  static <T> T with(List<String> classes, Supplier<T> client) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    List<String> lacking =
        classes.stream().filter(name -> usual != null && !has(usual, name)).toList();
    if (lacking.isEmpty()) {
      return client.get();
    }
    for (String name : lacking) {
      if (!has(Jars.LOADER, name)) {
        throw missing(name);
      }
    }
    thread.setContextClassLoader(Jars.LOADER);
    try {
      return client.get();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  /** Says which artifact has a class, and where it goes. */
  static BadInputException missing(String name) {
    String artifact;
    if (name.startsWith("com.google.")) {
      artifact = "com.google.cloud.hosted.kafka:managed-kafka-auth-login-handler";
    } else if (name.startsWith("com.azure.spring.")) {
      artifact = "com.azure.spring:spring-cloud-azure-service and com.azure:azure-identity";
    } else if (name.startsWith("com.azure.")) {
      artifact = "com.azure:azure-identity";
    } else if (name.toLowerCase(Locale.ROOT).contains("azure")) {
      artifact = "its jar and com.azure:azure-identity";
    } else {
      artifact = "its jar";
    }
    return new BadInputException(
        "The login needs the class %s, which kpart lacks. Check the name, or put %s, with all dependencies, in %s or on KPART_CLASSPATH."
            .formatted(name, artifact, Jars.FOLDER));
  }

  private static boolean has(ClassLoader loader, String name) {
    return loader.getResource(name.replace('.', '/') + ".class") != null;
  }
}
