package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LargeExportIT {
  @Test
  void readsAGigabyteArrayInASmallHeap(@TempDir Path directory) throws IOException {
    String array = Manual.read(Programs.root().resolve("testdata/exports/akhq.json")).strip();
    String records =
        array
            .substring(1, array.length() - 1)
            .replace("\"value\": \"", "\"value\": \"" + "v".repeat(4000));
    long copies = (1L << 30) / records.length() + 1;
    // Gzip members can follow one another, which keeps the file small and quick to write.
    Path file = directory.resolve("export.json.gz");
    byte[] member = gzip("," + records);
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(gzip("[" + records));
      for (int i = 1; i < copies; i++) {
        out.write(member);
      }
      out.write(gzip("]"));
    }

    Run run =
        Run.kpart("audit", "-i", file.toString(), "--format", "json").env("KPART_OPTS", "-Xmx256m");
    JsonNode audit = InProcess.json(run.finish().expectExit(1)).at("/topics/0");

    assertThat(audit.get("records").asLong()).isEqualTo(51 * copies);
    assertThat(audit.get("splitKeys").asInt()).isEqualTo(9);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }
}
