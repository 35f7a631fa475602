package dev.kpart.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.internal.Words;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Maxwell's keys, such as {@code {"database":"shop","table":"orders","pk.id":7}}. Its setting
 * producer_partition_by chooses the fields whose text is hashed.
 */
public enum MaxwellKey implements KeyLayout {
  DATABASE,
  TABLE,
  /** The values of the pk fields, one after another. */
  PRIMARY_KEY;

  private static final String TEXT = "\"([^\"\\\\]*+)\"";
  private static final Pattern NAMES =
      Pattern.compile("\\{\"database\":" + TEXT + ",\"table\":" + TEXT);
  private static final Pattern COLUMN =
      Pattern.compile("\\G,\"pk\\.[^\"]*+\":(?:" + TEXT + "|([-\\w.]++))");

  @Override
  public byte @Nullable [] hashedPart(byte[] array, int offset, int length) {
    if (length == 0 || array[offset] != '{') {
      return null;
    }
    String key = new String(array, offset, length, UTF_8);
    Matcher names = NAMES.matcher(key);
    if (!names.lookingAt()) {
      return null;
    }
    if (this != PRIMARY_KEY) {
      return names.group(this == DATABASE ? 1 : 2).getBytes(UTF_8);
    }
    StringBuilder values = new StringBuilder();
    int end = names.end();
    for (Matcher column = COLUMN.matcher(key).region(end, key.length()); column.find(); ) {
      values.append(requireNonNullElse(column.group(1), column.group(2)));
      end = column.end();
    }
    return end > names.end() && end == key.length() - 1 ? values.toString().getBytes(UTF_8) : null;
  }

  @Override
  public List<Scheme> schemes() {
    return List.of(Schemes.named("hashcode-abs"));
  }

  @Override
  public String id() {
    return "maxwell-" + Words.of(this);
  }
}
