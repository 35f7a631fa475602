package dev.kpart.internal.handover;

import static dev.kpart.internal.handover.HandoverProtocol.NONE;
import static dev.kpart.internal.handover.HandoverProtocol.VERSION;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What a producer with the plug-in says of itself. docs/handover.md explains each field. */
public final class MemberReport {
  public static final String FIT = "fit";
  public static final String TRANSACTIONAL = "transactional";
  public static final String WEAK_ACKS = "weak-acks";

  private static final int FIELDS = 12;

  public final long id;
  public final long sequence;
  public final long expiryMillis;
  public final long patienceMillis;
  public final String fitness;
  public final List<String> topics;
  public final List<String> unsure;
  public final List<String> flushed;
  public final List<String> kept;
  public final String name;

  private MemberReport(String[] fields) {
    id = Long.parseLong(fields[2]);
    sequence = Long.parseLong(fields[3]);
    expiryMillis = Long.parseLong(fields[4]);
    patienceMillis = Long.parseLong(fields[5]);
    fitness = fields[6];
    topics = list(fields[7]);
    unsure = list(fields[8]);
    flushed = list(fields[9]);
    kept = list(fields[10]);
    name = fields[11];
  }

  /** Returns nothing for a record that is not a report of this version. */
  public static Optional<MemberReport> parse(String line) {
    String[] fields = line.split(" ", FIELDS);
    try {
      return fields.length == FIELDS && fields[0].equals(VERSION) && fields[1].equals("member")
          ? Optional.of(new MemberReport(fields))
          : Optional.empty();
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  public static String line(
      long id,
      long sequence,
      long expiryMillis,
      long patienceMillis,
      String fitness,
      Collection<String> topics,
      Collection<String> unsure,
      Collection<String> flushed,
      Collection<String> kept,
      String name) {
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
        field(kept),
        name);
  }

  private static List<String> list(String field) {
    return field.equals(NONE) ? List.of() : List.of(field.split(",", -1));
  }

  private static String field(Collection<String> list) {
    return list.isEmpty() ? NONE : String.join(",", list);
  }
}
