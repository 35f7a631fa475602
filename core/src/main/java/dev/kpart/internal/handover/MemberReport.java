package dev.kpart.internal.handover;

import static dev.kpart.internal.handover.HandoverProtocol.NONE;
import static dev.kpart.internal.handover.HandoverProtocol.VERSION;

import java.util.List;
import java.util.Optional;

/**
 * What a producer with the plug-in says of itself.
 *
 * @param sequence rises with each of its reports
 * @param expiryMillis for how long after this report a send of its may still succeed
 * @param patienceMillis the longest that it holds a send
 * @param fitness {@link #FIT}, or why it cannot be handed over
 * @param unsure the topics on which a send that failed may yet be written
 * @param flushed the holds for which it has nothing in flight
 * @param name for people
 */
public record MemberReport(
    long id,
    long sequence,
    long expiryMillis,
    long patienceMillis,
    String fitness,
    List<String> topics,
    List<String> unsure,
    List<String> flushed,
    String name) {
  public static final String FIT = "fit";
  public static final String TRANSACTIONAL = "transactional";
  public static final String WEAK_ACKS = "weak-acks";

  /** Returns nothing for a record that is not a report of this version. */
  public static Optional<MemberReport> parse(String line) {
    String[] fields = line.split(" ", 11);
    if (fields.length < 11 || !fields[0].equals(VERSION) || !fields[1].equals("member")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          new MemberReport(
              Long.parseLong(fields[2]),
              Long.parseLong(fields[3]),
              Long.parseLong(fields[4]),
              Long.parseLong(fields[5]),
              fields[6],
              list(fields[7]),
              list(fields[8]),
              list(fields[9]),
              fields[10]));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  public String line() {
    return String.join(
        " ",
        VERSION,
        "member",
        Long.toString(id),
        Long.toString(sequence),
        Long.toString(expiryMillis),
        Long.toString(patienceMillis),
        fitness,
        field(topics),
        field(unsure),
        field(flushed),
        name);
  }

  private static List<String> list(String field) {
    return field.equals(NONE) ? List.of() : List.of(field.split(",", -1));
  }

  private static String field(List<String> list) {
    return list.isEmpty() ? NONE : String.join(",", list);
  }
}
