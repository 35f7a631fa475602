package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Finding;
import dev.kpart.formats.internal.text.Page;
import dev.kpart.internal.Progress;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Layout;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;

/**
 * The streams that a command reads and writes. Results go to {@code out}; progress and warnings to
 * {@code err}.
 *
 * @param colour whether {@code out} may be coloured
 * @param showsProgress whether {@code err} is a terminal
 */
record Terminal(
    InputStream in, PrintWriter out, PrintWriter err, boolean colour, boolean showsProgress) {

  /** Standard output cannot be written. Unchecked, since PrintWriter swallows the checked kind. */
  static final class OutputFailure extends RuntimeException {
    OutputFailure(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** The launcher tells which streams are terminals, which Java 17 cannot see one by one. */
  static Terminal ofProcess() {
    boolean capable = !"dumb".equals(System.getenv("TERM"));
    boolean colour =
        capable
            && Boolean.getBoolean("kpart.tty.out")
            && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    OutputStream stdout =
        new FilterOutputStream(new FileOutputStream(FileDescriptor.out)) {
          @Override
          public void write(byte[] bytes, int offset, int length) {
            try {
              out.write(bytes, offset, length);
            } catch (IOException e) {
              throw new OutputFailure(e);
            }
          }
        };
    return new Terminal(
        System.in,
        new PrintWriter(stdout, false, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        colour,
        capable && Boolean.getBoolean("kpart.tty.err"));
  }

  Page page() {
    return new Page(out, colour);
  }

  /** Prints at once, even if the command goes on. */
  void print(Layout layout) {
    page().draw(layout);
    out.flush();
  }

  /** Prints a warning that is no part of the result. */
  void warn(Finding finding) {

    new Page(err, false).draw(new Layout().finding(finding));
    err.flush();
  }

  /** Prints a line about the run, from any thread, over any progress line. */
  void log(String line) {
    err.println((showsProgress ? ProgressLine.ERASE : "") + Words.escape(line));
  }

  Progress progress() {
    return showsProgress ? new ProgressLine(err) : Progress.NONE;
  }
}
