package dev.kpart.formats.internal.input.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.formats.internal.keys.KeyEncoder;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.keys.SchemaRegistry;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about an input. Whatever is null is told from the input itself.
 *
 * @param keyColumns CSV columns by header name or by number from 1, each to give a table of its own
 * @param separator the console consumer's key.separator
 * @param nullLiteral the text that stands for a null key
 * @param encoder turns each key's text into its bytes; null takes the bytes as they are
 * @param registry has the schemas that a tool may have decoded the keys with
 */
public record ReadOptions(
    @Nullable InputFormat format,
    List<String> keyColumns,
    @Nullable String weightColumn,
    @Nullable String partitionColumn,
    Charset charset,
    @Nullable String separator,
    @Nullable String nullLiteral,
    @Nullable KeyEncoder encoder,
    @Nullable SchemaRegistry registry) {
  public static final ReadOptions DEFAULTS =
      new ReadOptions(null, List.of(), null, null, UTF_8, null, null, null, null);

  public ReadOptions {
    keyColumns = List.copyOf(keyColumns);
    if (separator != null && (separator.isEmpty() || separator.contains("\n"))) {
      throw new BadInputException(
          Prose.of("%s needs one or more characters, on one line.", Flag.KEY_SEPARATOR));
    }
  }

  public ReadOptions withFormat(@Nullable InputFormat given) {
    return new ReadOptions(
        given,
        keyColumns,
        weightColumn,
        partitionColumn,
        charset,
        separator,
        nullLiteral,
        encoder,
        registry);
  }

  public ReadOptions withColumns(
      List<String> keys, @Nullable String weight, @Nullable String partition) {
    return new ReadOptions(
        format, keys, weight, partition, charset, separator, nullLiteral, encoder, registry);
  }

  public ReadOptions withEncoder(@Nullable KeyEncoder given) {
    return new ReadOptions(
        format,
        keyColumns,
        weightColumn,
        partitionColumn,
        charset,
        separator,
        nullLiteral,
        given,
        registry);
  }

  public boolean namesColumns() {
    return !keyColumns.isEmpty() || weightColumn != null || partitionColumn != null;
  }
}
