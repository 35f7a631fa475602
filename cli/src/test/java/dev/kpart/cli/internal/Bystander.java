package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/** An address on loopback that stands for another cluster, and that nothing may reach. */
final class Bystander implements AutoCloseable {
  private final ServerSocketChannel server;

  Bystander() {
    try {
      server = ServerSocketChannel.open();
      server
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String address() {
    return "127.0.0.1:" + server.socket().getLocalPort();
  }

  /** Fails if anything has connected. */
  @Override
  public void close() throws IOException {
    try (server) {
      assertThat(server.accept()).as("a connection to %s", address()).isNull();
    }
  }
}
