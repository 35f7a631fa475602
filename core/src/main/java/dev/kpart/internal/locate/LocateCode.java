package dev.kpart.internal.locate;

import dev.kpart.internal.report.FindingCode;

/** What locate can find. */
public enum LocateCode implements FindingCode {
  NO_SCHEMA_ID("An Avro key was located without the schema id that a registry would add."),
  SCHEMES_DISAGREE(
      "The schemes that are compared place keys differently; the fix names the settings.");

  private final String meaning;

  LocateCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
