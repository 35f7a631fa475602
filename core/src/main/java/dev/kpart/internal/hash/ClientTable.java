package dev.kpart.internal.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;

/** The cells of clients.txt. */
public final class ClientTable {
  public static final int SCHEME = 4;
  public static final List<String[]> ROWS = read();

  private ClientTable() {}

  private static List<String[]> read() {
    try (InputStream in = ClientTable.class.getResourceAsStream("/dev/kpart/clients.txt")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split(" \\| ", -1))
          .collect(Collectors.toUnmodifiableList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
