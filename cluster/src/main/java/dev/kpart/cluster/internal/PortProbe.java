package dev.kpart.cluster.internal;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Utils;

/**
 * Asks a bootstrap address what it speaks. Kafka's client reports a dead broker and a wrong
 * security protocol with the same timeout.
 */
final class PortProbe {
  enum Answer {
    REFUSED,
    UNKNOWN_HOST,
    SILENT,
    NOT_KAFKA,
    TLS,
    SASL,
    PLAIN
  }

  private static final int CORRELATION_ID = 0x6b706172;
  private static final byte TLS_ALERT = 0x15;

  private PortProbe() {}

  /**
   * Sends a SASL handshake that names no mechanism, which each kind of port refuses differently.
   */
  static Answer ask(String address, int timeoutMillis) {
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(Utils.getHost(address), Utils.getPort(address)), timeoutMillis);
      socket.setSoTimeout(timeoutMillis);
      ByteBuffer request = ByteBuffer.allocate(16).putInt(12);
      request.putShort(ApiKeys.SASL_HANDSHAKE.id).putShort((short) 1).putInt(CORRELATION_ID);
      socket.getOutputStream().write(request.array());
      int first = socket.getInputStream().read();
      if (first == TLS_ALERT) {
        return Answer.TLS;
      }
      ByteBuffer rest = ByteBuffer.wrap(socket.getInputStream().readNBytes(9));
      if (rest.limit() < 9) {
        return Answer.SILENT;
      }
      if (rest.getInt(3) != CORRELATION_ID) {
        return Answer.NOT_KAFKA;
      }
      return rest.getShort(7) == Errors.UNSUPPORTED_SASL_MECHANISM.code()
          ? Answer.SASL
          : Answer.PLAIN;
    } catch (UnknownHostException e) {
      return Answer.UNKNOWN_HOST;
    } catch (ConnectException e) {
      return Answer.REFUSED;
    } catch (IOException e) {
      return Answer.SILENT;
    }
  }

  /** Returns whether every address of the host refuses a connection to the port. */
  static boolean isClosed(String address, Duration timeout) {
    try {
      for (InetAddress host : InetAddress.getAllByName(Utils.getHost(address))) {
        try (Socket socket = new Socket()) {
          socket.connect(
              new InetSocketAddress(host, Utils.getPort(address)), (int) timeout.toMillis());
          return false;
        } catch (ConnectException refused) {
          // The host's next address may still answer.
        }
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
