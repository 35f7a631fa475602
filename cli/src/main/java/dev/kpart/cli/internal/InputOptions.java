package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.formats.internal.input.InputFormat;
import dev.kpart.formats.internal.input.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Progress;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.TableOptions;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name a key list or dump and say how to read it. */
final class InputOptions {
  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "A key list, CSV file or dump, plain or gzipped; - is standard input.")
  private @Nullable Path input;

  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      description =
          "keys, csv, tsv (partition, tab, key), console or kcat-json (default: told from the"
              + " file).")
  private @Nullable String format;

  @Option(
      names = "--key-column",
      paramLabel = "COLUMN",
      description = "The CSV column of keys, by header name or by number from 1.")
  private List<String> keyColumns = new ArrayList<>();

  @Option(
      names = "--weight-column",
      paramLabel = "COLUMN",
      description = "The CSV column that says how many records a row stands for.")
  private @Nullable String weightColumn;

  @Option(
      names = "--partition-column",
      paramLabel = "COLUMN",
      description = "The CSV column of partitions (default: one named partition).")
  private @Nullable String partitionColumn;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The file's encoding (default: UTF-8). Keys are hashed as UTF-8.")
  private @Nullable String charset;

  @Option(
      names = "--key-separator",
      paramLabel = "TEXT",
      description = "The console consumer's key.separator (default: told from the file).")
  private @Nullable String separator;

  @Option(
      names = "--null-literal",
      paramLabel = "TEXT",
      description = "The text that stands for a null key in the file.")
  private @Nullable String nullLiteral;

  /** Returns whether -i was given, and refuses the other flags without it. */
  boolean isGiven() {
    boolean described =
        !keyColumns.isEmpty()
            || format != null
            || weightColumn != null
            || partitionColumn != null
            || charset != null
            || separator != null
            || nullLiteral != null;
    if (input == null && described) {
      throw new BadInputException(
          "Flags such as --input-format and --key-column describe a file; name it with -i.");
    }
    return input != null;
  }

  /** Returns the file, or null for standard input or no input at all. */
  @Nullable Path file() {
    return input == null || input.toString().equals("-") ? null : input;
  }

  List<String> keyColumns() {
    return List.copyOf(keyColumns);
  }

  /** Reads the input into a sealed table, which the caller closes. */
  KeyTable table(
      Terminal terminal, KeyOptions keys, @Nullable Integer partitions, TableOptions options) {
    return read(terminal, keys, terminal.progress(), in -> in.table(partitions, options));
  }

  /** The same with one table for each of {@link #keyColumns}, or one if none was named. */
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
    ReadOptions options =
        new ReadOptions(
            format == null ? null : InputFormat.named(format),
            keyColumns,
            weightColumn,
            partitionColumn,
            charset(),
            "\\t".equals(separator) ? "\t" : separator,
            nullLiteral,
            keys.encoder());
    Path file = file();
    String name = file == null ? "standard input" : file.toString();
    try (InputStream in = file == null ? terminal.in() : open(file)) {
      progress.start(
          "reading " + name,
          file != null && Files.isRegularFile(file) ? Files.size(file) : -1,
          "bytes");
      return job.apply(new Input(new Counted(in, progress), name, options));
    } catch (IOException e) {
      throw unreadable(requireNonNull(input), e);
    } finally {
      progress.finish();
    }
  }

  private Charset charset() {
    try {
      return charset == null ? UTF_8 : Charset.forName(charset);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          "Unknown charset "
              + Key.of(String.valueOf(charset)).quoted()
              + "; use a name such as UTF-16, ISO-8859-1 or windows-1252.",
          e);
    }
  }

  private static final class Counted extends FilterInputStream {
    private final Progress progress;

    Counted(InputStream in, Progress progress) {
      super(in);
      this.progress = progress;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      progress.advance(Math.max(0, count));
      return count;
    }
  }
}
