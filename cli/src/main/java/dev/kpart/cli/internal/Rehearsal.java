package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Schemes;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Loads the classes that commands need, for the launcher's class-data archive. Reaches no cluster.
 */
public final class Rehearsal {
  private static final Pattern KAFKA_CLASSES =
      Pattern.compile(
          "org/apache/kafka/(clients|common)/(?!.*(JsonConverter|oauthbearer|Mock)).*\\.class");

  private Rehearsal() {}

  public static void main(String[] args) throws Exception {
    String dump =
        IntStream.range(0, 100)
            .mapToObj(
                i -> Schemes.MURMUR2.partition(("k" + i).getBytes(UTF_8), 3) + "\tk" + i + "\n")
            .collect(Collectors.joining());
    for (String command :
        List.of(
            "locate KH01 -n 8",
            "locate KH01 -n 8 --format json",
            "audit -i -",
            "audit -i - --format json",
            "skew -i -",
            "find --help",
            "--help")) {
      PrintWriter unread = new PrintWriter(new StringWriter());
      Kpart.run(
          new Terminal(
              new ByteArrayInputStream(dump.getBytes(UTF_8)), unread, unread, false, false),
          command.split(" "));
    }
    // Its constants make over a hundred lambdas.
    Class.forName(Errors.class.getName());
    // A consumer does not connect until it is asked something.
    new KafkaConsumer<>(
            Map.<String, Object>of("bootstrap.servers", "127.0.0.1:1"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())
        .close();
    try (JarFile jar =
        new JarFile(
            Path.of(Admin.class.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toFile())) {
      for (String entry :
          jar.stream().map(JarEntry::getName).filter(KAFKA_CLASSES.asMatchPredicate()).toList()) {
        Class.forName(
            entry.replace(".class", "").replace('/', '.'), false, Rehearsal.class.getClassLoader());
      }
    }
  }
}
