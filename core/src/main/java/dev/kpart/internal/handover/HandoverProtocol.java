package dev.kpart.internal.handover;

/**
 * The constants of docs/contributing/handover.md. Running producers rely on them, so none may
 * change.
 */
public final class HandoverProtocol {
  public static final String VERSION = "1";
  public static final String COMMANDS = "_kpart-handover";
  public static final String MEMBERS = "_kpart-handover-members";
  public static final String HEADER = "kpart";

  /** How long a producer may send after it began a report. */
  public static final long LEASE_MILLIS = 10_000;

  public static final long REPORT_MILLIS = 3_000;
  public static final long LONGEST_EXPIRY_MILLIS = 600_000;
  public static final long LONGEST_PATIENCE_MILLIS = 30_000;

  static final String NONE = "-";

  private HandoverProtocol() {}

  /** It depends on the topic, so that a header that is copied to another vouches for nobody. */
  public static long stamp(long member, String topic) {
    return member + topic.hashCode();
  }
}
