package dev.kpart.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.kpart.formats.internal.input.DumpAudit;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.records.RecordVisitor;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that name a key list or dump and say how to read it. */
final class InputOptions {
  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "A key list, CSV file or dump, plain or gzipped; - is standard input.")
  private @Nullable Path input;

  @Mixin private LayoutOptions layout;

  /** Returns whether -i was given, and refuses the other flags without it. */
  boolean isGiven() {
    if (input == null) {
      layout.requireNone();
    }
    return input != null;
  }

  static boolean isStandardInput(Path input) {
    return input.toString().equals("-");
  }

  /** Returns the file, or null for standard input or no input at all. */
  @Nullable Path file() {
    return input == null || isStandardInput(input) ? null : input;
  }

  List<String> keyColumns() {
    return layout.keyColumns();
  }

  /** Reads the input into a sealed table, which the caller closes. */
  KeyTable table(
      Terminal terminal, KeyOptions keys, @Nullable Integer partitions, TableOptions options) {
    return read(terminal, keys, terminal.progress(), in -> in.table(partitions, options));
  }

  /** The same, and also passes each record, of which a field is wanted, to a visitor. */
  KeyTable table(
      Terminal terminal,
      KeyOptions keys,
      @Nullable Integer partitions,
      TableOptions options,
      RecordField field,
      Supplier<RecordVisitor> visitors) {
    return read(
        terminal, keys, terminal.progress(), in -> in.table(partitions, options, field, visitors));
  }

  /** Gives a job the opened input. */
  <T> T read(Terminal terminal, KeyOptions keys, Function<Input, T> job) {
    return read(terminal, keys, terminal.progress(), job);
  }

  DumpAudit audit(
      Terminal terminal, KeyOptions keys, @Nullable Integer partitions, TableOptions options) {
    Path file = file();
    return new DumpAudit(
        () -> layout.open(requireNonNull(input), terminal, keys, terminal.progress()),
        file != null && Files.isRegularFile(file),
        partitions,
        options);
  }

  /** Reads one table for each of {@link #keyColumns}, or one if none was named. */
  List<KeyTable> tables(
      Terminal terminal, KeyOptions keys, @Nullable Integer partitions, TableOptions options) {
    return read(terminal, keys, terminal.progress(), in -> in.tables(partitions, options));
  }

  /** Passes on each key as it is read, and then describes the input. */
  Source keys(Terminal terminal, KeyOptions keys, Input.KeyListener listener) {
    return read(terminal, keys, Progress.NONE, in -> in.keys(listener));
  }

  /** Opens a file, which may be a pipe: the stream of Files.newInputStream seeks, and fails. */
  static InputStream open(Path file) throws IOException {
    return new FileInputStream(file.toFile());
  }

  static BadInputException unreadable(Path file, IOException e) {
    String cause = Files.isDirectory(file) ? "it is a directory" : e.getMessage();
    return new BadInputException(
        "Cannot read "
            + file
            + ": "
            + (Files.exists(file) ? cause : "there is no such file")
            + "; check the path.",
        e);
  }

  private <T> T read(
      Terminal terminal, KeyOptions keys, Progress progress, Function<Input, T> job) {
    return layout.read(requireNonNull(input), terminal, keys, progress, job);
  }
}
