package dev.kpart.lab.internal.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.codecs.internal.JacksonKeys;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.formats.internal.input.DumpAudit;
import dev.kpart.formats.internal.input.Input;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Words;
import dev.kpart.internal.auditing.AuditRequest;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import dev.kpart.internal.writers.Expectation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** What a view's form sent: its small fields in the query, and its keys or dump as the body. */
public final class Form {
  public static final int MOST_BYTES = 32 << 20;
  public static final String TOO_LARGE =
      "The lab takes up to 32 MiB. Give anything larger to the command, with "
          + Flag.INPUT.to("FILE")
          + ".";

  /** What these fields mean when they are empty, which may as well be typed. */
  private static final Map<String, String> USUAL =
      Map.of("by", "producer", "sequence", "timestamp");

  /** Commas count only as thousands: "3,6" is not 36, nor "0,500" 500. */
  private static final String WHOLE = "(\\d{1,10}|[1-9]\\d{0,2}(,\\d{3}){1,3})";

  private final Map<String, String> fields = new ConcurrentHashMap<>();
  private final byte[] body;

  public Form(@Nullable String query, byte[] body) {
    this.body = body;
    for (String pair : query == null ? new String[0] : query.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      fields.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
  }

  /** Runs a step, and lays any bad input that it meets at this field's door. */
  static <T> T blame(String field, Supplier<T> step) {
    try {
      return step.get();
    } catch (BadEntry e) {
      throw e;
    } catch (BadInputException e) {
      throw new BadEntry(field, e.prose());
    }
  }

  static int integer(String field, String text, int least, int most) {
    if (text.matches(WHOLE)) {
      long value = Long.parseLong(text.replace(",", ""));
      if (value >= least && value <= most) {
        return (int) value;
      }
    }
    throw new BadEntry(
        field, "Enter a whole number from " + least + " to " + Words.number(most) + ".");
  }

  String text(String field) {
    String text = exactText(field).strip();
    return text.equalsIgnoreCase(USUAL.get(field)) ? "" : text;
  }

  /** Returns a number as the command takes it. */
  String digits(String field) {
    return text(field).replace(",", "");
  }

  /** With the spaces around it, which a key may have. */
  String exactText(String field) {
    return fields.getOrDefault(field, "");
  }

  String text(String field, String ifEmpty) {
    return isSet(field) ? text(field) : ifEmpty;
  }

  /** Gives a field the value that a view has chosen for it, so that its command has it too. */
  void fill(String field, Object value) {
    fields.put(field, value.toString());
  }

  boolean isSet(String field) {
    return !text(field).isEmpty();
  }

  int integer(String field, int least, int most) {
    return integer(field, text(field), least, most);
  }

  @Nullable Integer optionalInteger(String field, int least, int most) {
    return isSet(field) ? integer(field, least, most) : null;
  }

  /** Returns a number that may have a fraction, unless the field is empty. */
  @Nullable Double optionalRate(String field) {
    if (isSet(field) && !text(field).matches(WHOLE + "|" + WHOLE + "?\\.\\d+")) {
      throw new BadEntry(field, "Enter a number such as 1,000 or 0.5, or nothing.");
    }
    return isSet(field) ? Double.valueOf(digits(field)) : null;
  }

  /** Returns a hidden field's place in a list of this size; null if it has none there. */
  @Nullable Integer index(String field, int size) {
    String text = text(field);
    return text.matches("\\d{1,6}") && Integer.parseInt(text) < size ? Integer.valueOf(text) : null;
  }

  /** Returns the field of a record that a control names, unless it is empty. */
  @Nullable RecordField field(String name, @Nullable SchemaRegistry registry) {
    return isSet(name) ? blame(name, () -> RecordFields.parseShown(text(name), registry)) : null;
  }

  boolean isBodyBlank() {
    for (byte b : body) {
      if (b != '\n' && b != '\r') {
        return false;
      }
    }
    return true;
  }

  /** Reads the body into a table that stays in memory, whatever its size. The caller closes it. */
  KeyTable table(String field, String name, ReadOptions options, @Nullable Integer partitions) {
    Input input = new Input(new ByteArrayInputStream(unpacked(field)), name, options);
    return blame(field, () -> input.table(partitions, inMemory()));
  }

  /** Audits the body as a dump. */
  Layout audit(String field, String name, ReadOptions options, @Nullable Integer partitions) {
    byte[] bytes = unpacked(field);
    DumpAudit audit =
        new DumpAudit(
            () -> new Input(new ByteArrayInputStream(bytes), name, options),
            true,
            partitions,
            inMemory());
    AuditRequest request = new AuditRequest(Expectation.NONE, null, field("sequence", null), null);
    return blame(field, () -> AuditView.report(withTable -> audit.run(request, withTable)));
  }

  private static TableOptions inMemory() {
    return TableOptions.defaults(JacksonKeys.INSTANCE).withThreads(1).withMemory(Long.MAX_VALUE);
  }

  /** The reader would unpack gzip too, but without a limit. */
  private byte[] unpacked(String field) {
    if (!isGzip(body)) {
      return body;
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new BadEntry(field, "This is too large once unpacked. " + TOO_LARGE);
      }
      if (isGzip(bytes)) {
        throw new BadEntry(field, "This is gzipped twice; unpack it once.");
      }
      return bytes;
    } catch (IOException e) {
      throw new BadEntry(field, "The gzip data is damaged or cut off; copy the file again.");
    }
  }

  private static boolean isGzip(byte[] bytes) {
    return bytes.length > 1 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
  }
}
