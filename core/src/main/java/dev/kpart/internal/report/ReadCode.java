package dev.kpart.internal.report;

/** What any command that reads a cluster or its records can find. */
public enum ReadCode implements FindingCode {
  SCHEMA_NOT_FOUND("The registry has no usable schema for an id, or for the topic's keys."),
  FIELD_MISSING("Records lack the field that was named."),
  KEY_FROM("The figures are for a field in place of the key."),
  UNREADABLE("One topic of several could not be read."),
  PARTIAL("Only a part of the topic was read."),
  OPEN_TRANSACTION("An open transaction hides the end of a partition."),
  THROTTLED("A broker's quota slowed kpart down."),
  CONFIGS_SKIPPED("The topic's settings could not be read."),
  OTHER_BOOTSTRAP_SERVERS("A typed address replaces the one that the login was saved for."),
  SETTINGS_NOT_CARRIED_OVER(
      "Java's client has nothing like some of librdkafka's TLS or SASL settings."),
  UNUSED_FLAG("A flag was given that has no effect here.");

  private final String meaning;

  ReadCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
