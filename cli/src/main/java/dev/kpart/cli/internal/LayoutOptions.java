package dev.kpart.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Key;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Progress;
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

/** The flags that say how to read a key list or dump. */
final class LayoutOptions {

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

  /** Refuses these flags, for a command that was given no file. */
  void requireNone() {
    if (!keyColumns.isEmpty()
        || format != null
        || weightColumn != null
        || partitionColumn != null
        || charset != null
        || separator != null
        || nullLiteral != null) {
      throw new BadInputException(
          "Flags such as --input-format and --key-column describe a file; name it with -i.");
    }
  }

  List<String> keyColumns() {
    return List.copyOf(keyColumns);
  }

  /** Opens the file, or standard input for a dash, for as long as the job takes. */
  <T> T read(
      Path input, Terminal terminal, KeyOptions keys, Progress progress, Function<Input, T> job) {
    Input opened = open(input, terminal, keys, progress);
    InputStream stream = opened.stream();
    try (stream) {
      return job.apply(opened);
    } catch (IOException e) {
      throw InputOptions.unreadable(input, e);
    }
  }

  /** The caller closes the stream, which ends the display of progress. */
  Input open(Path input, Terminal terminal, KeyOptions keys, Progress progress) {
    ReadOptions options =
        new ReadOptions(
            format == null ? null : InputFormat.named(format),
            keyColumns,
            weightColumn,
            partitionColumn,
            charset(),
            "\\t".equals(separator) ? "\t" : separator,
            nullLiteral,
            keys.onlyDecodes() ? null : keys.encoder(),
            keys.registry());
    Path file = InputOptions.isStandardInput(input) ? null : input;
    String name = file == null ? "standard input" : file.toString();
    try {
      long size = file != null && Files.isRegularFile(file) ? Files.size(file) : -1;
      InputStream in = file == null ? terminal.in() : InputOptions.open(file);
      progress.start("reading " + name, size, "bytes");
      return new Input(new Counted(in, progress), name, options);
    } catch (IOException e) {
      throw InputOptions.unreadable(input, e);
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

    @Override
    public void close() throws IOException {
      progress.finish();
      in.close();
    }
  }
}
