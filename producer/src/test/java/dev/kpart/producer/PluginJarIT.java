package dev.kpart.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginJarIT {
  @Test
  void isSmallAndHoldsOnlyKpartsOwnClasses() throws IOException {
    assertThat(Files.size(PluginJar.PATH)).isLessThan(150_000);
    try (JarFile jar = new JarFile(PluginJar.PATH.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .contains("dev/kpart/Schemes.class")
          .allMatch(name -> name.startsWith("dev/kpart/"));
    }
  }

  @Test
  void theManualsStreamPartitionerCompilesAndPlacesKeys(@TempDir Path directory) throws Exception {
    Matcher example =
        Pattern.compile("```java\n(import.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Programs.root().resolve("docs/library.md")));
    assertThat(example.find()).isTrue();
    Path source =
        Files.writeString(directory.resolve("SchemeStreamPartitioner.java"), example.group(1));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
      @SuppressWarnings("unchecked") // The example's keys are strings.
      var partitioner =
          (StreamPartitioner<String, String>)
              loader
                  .loadClass("SchemeStreamPartitioner")
                  .getConstructor(String.class, int.class)
                  .newInstance("java", 3);
      assertThat(partitioner.partitions("orders", "KH05", "v", 6)).contains(Set.of(1));
      assertThat(partitioner.partitions("orders", null, "v", 6)).isEmpty();
    }
  }
}
