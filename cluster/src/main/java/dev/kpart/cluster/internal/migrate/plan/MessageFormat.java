package dev.kpart.cluster.internal.migrate.plan;

import dev.kpart.cluster.internal.TopicInfo;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Before Kafka 3.0 a topic can have a message format from before 0.11, which has no producer ids
 * and no transactions.
 */
public final class MessageFormat {
  static final String SETTING = "message.format.version";

  private static final String FIRST_WITH_TRANSACTIONS = "0.11.0";
  private static final Pattern OLD = Pattern.compile("0\\.(8|9|10)\\b.*");

  private MessageFormat() {}

  static boolean isOld(@Nullable String version) {
    return version != null && OLD.matcher(version).matches();
  }

  /** Returns the setting, if any, that a topic which is modelled on this one needs. */
  public static Map<String, String> forTransactions(TopicInfo model) {
    return isOld(model.config(SETTING)) ? Map.of(SETTING, FIRST_WITH_TRANSACTIONS) : Map.of();
  }
}
