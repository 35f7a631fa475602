package dev.kpart.internal.records;

import dev.kpart.Key;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of a record's last header with this name. */
public record HeaderField(Key header) implements RecordField {
  public static final String PREFIX = "header:";

  /** Stands in a report for the value of a secret. */
  public static final String HIDDEN = "(hidden)";

  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)passw|pwd|secret|token|credential|auth(?!or(?!i[sz]))|cookie|session|signature|bearer|jwt|(api|access|private).?key");

  @Override
  public String label() {
    return PREFIX + header.text();
  }

  @Override
  public @Nullable Key of(RecordView record) {
    RecordView.Header found = record.lastHeader(header);
    return found == null ? null : found.value();
  }

  @Override
  public boolean isSecret() {
    return SECRET.matcher(header.text()).find();
  }
}
