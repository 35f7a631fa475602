package dev.kpart.internal;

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

/** A user's Java client properties, as the command and the Spark job both take them. */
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
    String name = "--command-config " + file;
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text(file, name)));
    } catch (CharacterCodingException e) {
      throw new BadInputException(name + " is not UTF-8 text; save it as UTF-8.", e);
    } catch (IOException e) {
      throw new BadInputException("Cannot read " + name + "; check its path and permissions.", e);
    } catch (BadInputException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw new BadInputException(name + " has a bad escape; write each backslash twice.", e);
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toUnmodifiableMap(key -> key, properties::getProperty));
  }

  /** Returns a copy without the settings that belong to an application's own clients. */
  public static Map<String, String> usable(Map<String, String> properties) {
    Map<String, String> usable = new HashMap<>(properties);
    usable.keySet().removeIf(OF_AN_APPLICATION.asMatchPredicate());
    return usable;
  }

  private static String text(Path file, String name) throws IOException {
    if (Files.size(file) > MOST_BYTES) {
      throw new BadInputException(name + " is over 1 MB; name a file of client properties.");
    }
    return Files.readString(file).replaceFirst("^\\uFEFF", "");
  }
}
