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

  public static final long REPORT_MILLIS = 3_000;

  /** How long a producer may send after it began a report. It outlasts a broker's failover. */
  public static final long LEASE_MILLIS = 60_000;

  /** The same after it was told that a control topic is missing or forbidden. */
  public static final long ABSENCE_MILLIS = 10_000;

  /**
   * For how long a silent producer may still write what it has in hand. Kafka's producer sends even
   * a batch that has expired, until the broker has closed its idle connections after 10 minutes.
   */
  public static final long EXPIRY_MILLIS = 630_000;

  public static final long LONGEST_PATIENCE_MILLIS = 30_000;

  public static final String NONE = "-";

  private HandoverProtocol() {}

  /** It depends on the topic, so that a header that is copied to another vouches for nobody. */
  public static long stamp(long member, String topic) {
    return member + topic.hashCode();
  }
}
