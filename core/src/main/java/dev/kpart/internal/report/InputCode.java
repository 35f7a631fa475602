package dev.kpart.internal.report;

/** What any command that reads a file can find. */
public enum InputCode implements FindingCode {
  MANGLED_KEYS("The dump has lost the keys' bytes, so nothing is judged."),
  UNREADABLE_KEYS("Some keys could not be told from the headers before them."),
  NOT_UTF8("Some keys in the file are not UTF-8."),
  JOINED_KEYS("Binary keys were put together from several lines."),
  NO_PARTITION_COLUMN("The input does not say where its records are."),
  ASSUMED_LAYOUT("The file's header or columns had to be guessed."),
  EXPORT_LAYOUT("The file is another tool's export; the message says what that layout loses."),
  DECODED_KEYS("The file shows keys decoded, and they were turned back into bytes."),
  ABORTED_COUNTED(
      "A dump of log segments holds records of transactions that may have been aborted."),
  AMBIGUOUS_NULL("The input prints a null key as it would some text."),
  AMBIGUOUS_TOMBSTONE("The input prints a tombstone as it would some text."),
  SKIPPED_LINES("Lines that are no records were skipped."),
  UNREAD_TIMES("The file's timestamps could not be read."),
  UNUSED_WEIGHTS("A column looks like weights, but was not used.");

  private final String meaning;

  InputCode(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
