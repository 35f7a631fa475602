package dev.kpart.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.properties.ClientProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientPropertiesTest {
  @TempDir Path tmp;

  @Test
  void anApplicationsFileKeepsItsConnectionSettingsOnly() throws IOException {
    Path file =
        Files.writeString(
            tmp.resolve("app.properties"),
            "\uFEFFsecurity.protocol=SSL\r\ngroup.id=billing\r\npartitioner.class=Mine\r\n");

    assertThat(ClientProperties.usable(ClientProperties.read(file)))
        .isEqualTo(Map.of("security.protocol", "SSL"));
  }
}
