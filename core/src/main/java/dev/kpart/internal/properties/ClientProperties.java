package dev.kpart.internal.properties;

import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.librdkafka.Librdkafka;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A user's client properties, as the command and the Spark job both take them. */
public final class ClientProperties {
  private static final long MOST_BYTES = 1 << 20;

  /** People pass an application's file, and these would change what kpart reads or writes. */
  private static final Pattern OF_AN_APPLICATION =
      Pattern.compile(
          "(group|bootstrap|partitioner|transaction|transactional)\\..*|(key|value)\\.(de)?serializer"
              + "|interceptor\\.classes|partition\\.assignment\\.strategy|linger\\.ms|retries"
              + "|max\\.in\\.flight\\.requests\\.per\\.connection|fetch\\.min\\.bytes"
              + "|auto\\.offset\\.reset|enable\\.auto\\.commit");

  private ClientProperties() {}

  /** Reads the file that --command-config names. */
  public static Map<String, String> read(Path file) {
    return read(file, Flag.COMMAND_CONFIG + " " + file);
  }

  /** Reads a file for Java or for librdkafka, untranslated. Messages call it by the name given. */
  public static Map<String, String> read(Path file, String name) {
    try {
      String text = text(file, name);
      Map<String, String> literal = parse(asKcatReadsIt(text));
      return Librdkafka.isDialectOf(literal.keySet()) ? literal : parse(text);
    } catch (CharacterCodingException e) {
      throw new BadInputException(name + " is not UTF-8 text; save it as UTF-8.", e);
    } catch (IOException e) {
      throw new BadInputException("Cannot read " + name + "; check its path and permissions.", e);
    } catch (BadInputException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw new BadInputException(name + " has a bad escape; write each backslash twice.", e);
    }
  }

  /** Returns a copy without the settings that belong to an application's own clients. */
  public static Map<String, String> usable(Map<String, String> properties) {
    Map<String, String> usable = new HashMap<>(properties);
    usable.keySet().removeIf(OF_AN_APPLICATION.asMatchPredicate());
    return usable;
  }

  /**
   * To kcat a backslash is itself, except before : and =, and spaces at a line's end are nothing.
   */
  private static String asKcatReadsIt(String text) {
    return text.lines()
        .map(line -> line.strip().replaceAll("\\\\(?![:=])", "\\\\\\\\"))
        .collect(Collectors.joining("\n"));
  }

  private static Map<String, String> parse(String text) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toUnmodifiableMap(key -> key, properties::getProperty));
  }

  private static String text(Path file, String name) throws IOException {
    if (Files.size(file) > MOST_BYTES) {
      throw new BadInputException(name + " is over 1 MB; name a file of client properties.");
    }
    return Files.readString(file).replaceFirst("^\\uFEFF", "");
  }
}
