package dev.kpart.internal.find;

import dev.kpart.internal.report.FindingCode;

/** What find can find. */
public enum FindCode implements FindingCode {
  KEY_TYPE("The key that was sought is of another type than the topic's keys."),
  ACROSS_PARTITIONS("The records with one value of a field are in several partitions."),
  REORDERED_IN_PARTITION("A key's timestamps go back within one partition."),
  TRUNCATED("More records were found than are listed."),
  PARTITIONS_READ("These are the partitions that find read.");

  private final String meaning;

  FindCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
