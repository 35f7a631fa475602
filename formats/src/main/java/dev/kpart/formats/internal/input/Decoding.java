package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Undoes gzip, a named charset and a byte-order mark, which leaves the bytes of the lines. */
final class Decoding {
  private static final int GZIP_BUFFER = 1 << 16;

  private Decoding() {}

  static InputStream open(Input input) {
    try {
      PushbackInputStream in = peekable(input.stream());
      if (startsWith(in, "1f8b08")) {
        in = peekable(new GZIPInputStream(new NeverIdle(in), GZIP_BUFFER));
      }
      Charset charset = input.options().charset();
      if (!charset.equals(UTF_8)) {
        in =
            peekable(
                ReaderInputStream.builder()
                    .setReader(new InputStreamReader(in, charset.newDecoder()))
                    .setCharset(UTF_8)
                    .get());
      }
      if (startsWith(in, "efbbbf")) {
        in.skipNBytes(3);
      } else if (startsWith(in, "fffe") || startsWith(in, "feff")) {
        throw new BadInputException(
            Prose.of("%s is UTF-16 text; %s.", input.name(), Flag.CHARSET.add("UTF-16")));
      } else if (startsWith(in, "504b0304")) {
        throw new BadInputException(
            input.name() + " is a zip file or a workbook; unpack it, or save the sheet as CSV.");
      }
      return in;
    } catch (IOException e) {
      throw BlockSource.failure(input.name(), e);
    }
  }

  private static PushbackInputStream peekable(InputStream in) {
    return new PushbackInputStream(in, 4);
  }

  /** Reads no further than the first byte that differs, since a pipe may have no more yet. */
  private static boolean startsWith(PushbackInputStream in, String hex) throws IOException {
    byte[] magic = HexFormat.of().parseHex(hex);
    for (int i = 0; i < magic.length; i++) {
      int next = in.read();
      if (next != (magic[i] & 0xff)) {
        if (next >= 0) {
          in.unread(next);
        }
        in.unread(magic, 0, i);
        return false;
      }
    }
    in.unread(magic);
    return true;
  }

  /** Java 17 takes a pause between two gzip members in a pipe for the end of the data. */
  private static final class NeverIdle extends FilterInputStream {
    NeverIdle(InputStream in) {
      super(in);
    }

    @Override
    public int available() {
      return 1;
    }
  }
}
