package dev.kpart.sandbox.internal;

import java.io.IOException;

/**
 * Keeps a process suspended. A suspended broker cannot notice that this JVM was killed, so a shell
 * sends both signals, and sends the second when its input ends, for whatever reason.
 */
final class Freeze {
  private static final String SCRIPT = "kill -STOP $0 && echo && { read -r line; kill -CONT $0; }";

  private final Process shell;

  Freeze(Process target) throws IOException {
    shell = new ProcessBuilder("sh", "-c", SCRIPT, String.valueOf(target.pid())).start();
    if (shell.getInputStream().read() < 0) {
      throw new IOException("SIGSTOP did not reach process " + target.pid());
    }
  }

  void thaw() throws IOException {
    shell.getOutputStream().close();
    shell.onExit().join();
  }

  /** For a process that has ended, whose id may soon be another's. */
  void abandon() {
    shell.destroyForcibly().onExit().join();
  }
}
