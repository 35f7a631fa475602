package dev.kpart.formats.internal.input.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.kpart.formats.internal.input.read.BlockSource;
import dev.kpart.formats.internal.input.read.Bytes;
import dev.kpart.formats.internal.input.read.Head;
import dev.kpart.formats.internal.input.read.ToolMessages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The JSON at the start of an input.
 *
 * @param offset how many bytes of titles and messages come before it
 * @param records its first objects
 * @param isDocument whether it is no list of one value a line
 */
public record JsonStart(int offset, int linesBefore, List<JsonRecord> records, boolean isDocument) {
  private static final int MOST_RECORDS = 100;
  private static final Pattern OPENING =
      Pattern.compile("\\s*+(\\{\\s*+(\"|$)|\\[\\s*+([\\[\\]{\"\\d]|$))");

  /** Returns null if no JSON starts among the first lines. */
  public static @Nullable JsonStart of(Head head, BlockSource blocks) {
    int offset = 0;
    for (int i = 0; i < Math.min(head.lines().size(), Head.TITLE_LINES); i++) {
      String line = head.lines().get(i);
      if (OPENING.matcher(line).lookingAt() && !ToolMessages.starts(line)) {
        return at(offset, i, blocks);
      }
      offset += line.length() + 1;
    }
    return null;
  }

  public boolean isFirst(Head head) {
    return head.lines().subList(0, linesBefore).stream().allMatch(String::isBlank);
  }

  /** Returns whether the first object holds others, as a document on one line does. */
  public boolean isNested() {
    return records.stream()
        .limit(1)
        .anyMatch(
            first ->
                first.names().stream().anyMatch(name -> first.field(name).token().isStructStart()));
  }

  public @Nullable JsonLayout layout() {
    return records.stream()
        .flatMap(record -> JsonLayout.of(record).stream())
        .findFirst()
        .orElse(null);
  }

  private static JsonStart at(int offset, int linesBefore, BlockSource blocks) {
    List<JsonRecord> records = new ArrayList<>();
    byte[] bytes = blocks.unread();
    try (JsonParser json = JsonRecord.JSON.createParser(bytes, offset, bytes.length - offset)) {
      try {
        for (JsonRecord next = JsonRecord.next(json);
            next != null && records.size() < MOST_RECORDS;
            next = JsonRecord.next(json)) {
          records.add(next);
        }
      } catch (IOException e) {
        boolean ranOut = json.currentLocation().getByteOffset() >= bytes.length - offset;
        if (records.isEmpty() && ranOut && blocks.readAhead()) {
          return at(offset, linesBefore, blocks);
        }
      }
    } catch (IOException notJson) {
      // There are no records, and the input is taken for something else.
    }
    return new JsonStart(offset, linesBefore, records, isDocument(bytes, offset, records));
  }

  private static boolean isDocument(byte[] bytes, int offset, List<JsonRecord> records) {
    int lineEnd = Bytes.lineEnd(bytes, offset, bytes.length);
    if (bytes[offset] == '[' && !records.isEmpty()) {
      // Arrays of objects may be keys, but not if there is just one.
      int next = lineEnd;
      while (next < bytes.length && Character.isWhitespace(bytes[next])) {
        next++;
      }
      if (next == bytes.length) {
        return true;
      }
    }
    try (JsonParser json = JsonRecord.JSON.createParser(bytes, offset, bytes.length - offset)) {
      do {
        if (json.nextToken() != null && json.currentTokenLocation().getLineNr() > 1) {
          return true;
        }
      } while (!json.getParsingContext().inRoot());
      return false;
    } catch (IOException notJson) {
      return false;
    }
  }
}
