package dev.kpart.sandbox.internal;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/**
 * Removes the files of a sandbox whose owner was killed. It is a process of its own because a
 * broker writes new files as long as it lives, and halts halfway when its old ones go missing.
 */
final class RemoverMain {
  private RemoverMain() {}

  /** Starts the process that removes this directory once the caller's process has ended. */
  static void removeAfterExit(Path directory) throws IOException {
    new ProcessBuilder(
            Broker.JAVA,
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            RemoverMain.class.getName(),
            directory.toString())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  public static void main(String[] args) throws IOException {
    System.in.transferTo(OutputStream.nullOutputStream());
    Utils.delete(new File(args[0]));
  }
}
