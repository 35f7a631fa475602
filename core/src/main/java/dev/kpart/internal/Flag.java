package dev.kpart.internal;

import java.util.List;

/** The command's flags that advice may name. A test holds them to the ones that it declares. */
public enum Flag {
  ACCEPT_DOUBTFUL("--accept-doubtful", ""),
  ALL_GROUPS("--all-groups", ""),
  ALL_PARTITIONS("--all-partitions", ""),
  ASSIGNOR("--assignor", "NAME"),
  BATCH_SIZE("--batch-size", "BYTES"),
  BIND("--bind", "ADDRESS"),
  BOOTSTRAP_SERVER("-b", "BROKER"),
  BY("--by", "FIELD"),
  CATCH_UP("--catch-up", ""),
  CHARSET("--charset", "NAME"),
  COMMAND_CONFIG("--command-config", "FILE"),
  COMMAND_PROPERTY("-X", "NAME=VALUE"),
  CONSUMERS("--consumers", "N"),
  CONSUMER_RATE("--consumer-rate", "N"),
  EXCLUDE("--exclude", "REGEX"),
  EXECUTE("--execute", ""),
  EXPECT("--expect", "SCHEME"),
  EXPLAIN("--explain", ""),
  FOLLOW("--follow", ""),
  FORMAT("--format", "FORMAT"),
  FULL("--full", ""),
  GONE("--gone", "IDS"),
  GROUP("--group", "GROUP"),
  HTML("--html", "FILE"),
  INPUT("-i", "FILE"),
  INPUT_FORMAT("--input-format", "FORMAT"),
  KEYS_OUT("--keys-out", "FILE"),
  KEY_COLUMN("--key-column", "COLUMN"),
  KEY_FROM("--key-from", "FIELD"),
  KEY_LAYOUT("--key-layout", "NAME"),
  KEY_SCHEMA("--key-schema", "FILE"),
  KEY_SEPARATOR("--key-separator", "TEXT"),
  KEY_TYPE("--key-type", "TYPE"),
  LIKELY_PARTITIONS("--likely-partitions", ""),
  LIMIT("--limit", "N"),
  LINGER_MS("--linger-ms", "MS"),
  MATRIX("--matrix", "COUNTS"),
  MAX_HOLD("--max-hold", "DURATION"),
  MAX_RATE("--max-rate", "RATE"),
  MEMBER("--member", "NAME=TOPICS"),
  NEWEST_WINS("--newest-wins", ""),
  NULL_LITERAL("--null-literal", "TEXT"),
  OBSERVE("--observe", "DURATION"),
  OVERTAKEN("--overtaken", "HOW"),
  PARTITIONS("-n", "N"),
  PARTITION_COLUMN("--partition-column", "COLUMN"),
  POLICY("--policy", "FILE"),
  PORT("--port", "PORT"),
  PRECOPY("--precopy", ""),
  PRODUCER("--producer", "NAME"),
  RATE("--rate", "N"),
  RECORDS("--records", "N"),
  RECORD_SIZE("--record-size", "BYTES"),
  REKEY("--rekey", "HOW"),
  SAMPLE("--sample", "N"),
  SAVE_BASELINE("--save-baseline", "FILE"),
  SCENARIO("--scenario", "STEPS"),
  SCHEMA_ID("--schema-id", "ID"),
  SCHEMA_REGISTRY("-r", "URL"),
  SCHEME("--scheme", "NAME"),
  SEED("--seed", "N"),
  SEQUENCE("--sequence", "FIELD"),
  SETTLE("--settle", "DURATION"),
  SINCE("--since", "TIME"),
  SPELLING("--spelling", "HOW"),
  STATIC("--static", ""),
  TIMEOUT("--timeout", "DURATION"),
  TMP_DIR("--tmp-dir", "DIR"),
  TO("--to", "N"),
  TOPIC("-t", "TOPIC"),
  TOPICS("--topics", "TOPICS"),
  TO_SCHEMA_REGISTRY("--to-schema-registry", "URL"),
  TO_SCHEME("--to-scheme", "NAME"),
  TO_TOPIC("--to-topic", "TOPIC"),
  TRANSACTION_RECORDS("--transaction-records", "N"),
  TRY("--try", "COUNTS"),
  UNTIL("--until", "TIME"),
  WAIT("--wait", "DURATION"),
  WEIGHT_COLUMN("--weight-column", "COLUMN"),
  WHERE("--where", "FIELD=VALUE"),
  WINDOW_SUFFIX("--window-suffix", "N");

  private final String spelling;
  private final String placeholder;

  Flag(String spelling, String placeholder) {
    this.spelling = spelling;
    this.placeholder = placeholder;
  }

  /** Returns what stands for its value in a command to paste; empty if it takes none. */
  public String placeholder() {
    return placeholder;
  }

  /** "--since 10m". */
  public NextStep.SetFlag to(Object value) {
    return new NextStep.SetFlag("", List.of(this), List.of(value.toString()), false);
  }

  /** "--since and --until". */
  public NextStep.SetFlag and(Flag other) {
    return to("").and(other.to(""));
  }

  /** "raise --timeout". */
  public NextStep.SetFlag after(String verb) {
    return to("").after(verb);
  }

  /** "add --input-format keys". */
  public NextStep.SetFlag add(Object value) {
    return to(value).after("add");
  }

  /** "leave out --scheme". */
  public NextStep.SetFlag without(String verb) {
    return new NextStep.SetFlag(verb, List.of(this), List.of(""), true);
  }

  @Override
  public String toString() {
    return spelling;
  }
}
