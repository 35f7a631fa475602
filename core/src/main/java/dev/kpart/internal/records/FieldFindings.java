package dev.kpart.internal.records;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.report.ReadCode;
import java.util.ArrayList;
import java.util.List;

/** What to say of a field that the user has named. */
public final class FieldFindings {
  private FieldFindings() {}

  /** Words a field that records lack, after words such as "No record has". */
  public static Finding missing(RecordField field, String subject) {
    return ReadCode.FIELD_MISSING
        .warning(
            subject + " " + Words.escape(field.label()) + ".",
            field instanceof HeaderField
                ? "Check the header's name, in which letter case counts."
                : "Check the pointer against a record. It reaches into JSON, and into Avro or"
                    + " Protobuf only with a schema registry.")
        .about(field.label());
  }

  /** Returns the notes of a table whose keys were taken from a field. */
  public static List<Finding> ofKeyFrom(RecordField field, long records, long without) {
    List<Finding> notes = new ArrayList<>();
    notes.add(
        ReadCode.KEY_FROM
            .info(
                "These are the figures if "
                    + Words.escape(field.label())
                    + " were the key, as text.",
                null)
            .about(field.label()));
    if (without > 0) {
      Finding missing =
          missing(
              field,
              without == records
                  ? "No record has"
                  : Words.number(without)
                      + " of "
                      + Words.count(records, "record")
                      + " would have a null key, for lack of");
      if (without == records) {
        throw new BadInputException(FindingProse.of(missing).joined());
      }
      notes.add(missing);
    }
    return notes;
  }

  public static List<Finding> undecoded(RecordField field) {
    CharSequence reason = field.whyUndecoded();
    return reason == null
        ? List.of()
        : List.of(
            ReadCode.SCHEMA_NOT_FOUND
                .warning(
                    Prose.of(
                        "%s Such records were not decoded, and count as lacking %s.",
                        reason, Key.of(field.label()).toString()),
                    null)
                .about(field.label()));
  }

  public static void requireShowable(RecordField field) {
    if (field.isSecret()) {
      throw new BadInputException(
          Words.escape(field.label()) + " seems to hold secrets, which the report would show.");
    }
  }
}
