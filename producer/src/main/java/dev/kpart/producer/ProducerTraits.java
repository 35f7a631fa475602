package dev.kpart.producer;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.MemberReport;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * What the application's settings mean for a handover.
 *
 * @param doubtMillis for how long a send that failed may still be on its way
 */
record ProducerTraits(
    String clientId,
    boolean idempotent,
    String fitness,
    long patienceMillis,
    long expiryMillis,
    long doubtMillis) {

  static ProducerTraits of(Map<String, ?> configs) {
    boolean allAcks = Set.of("all", "-1").contains(text(configs, "acks", "all"));
    long block = millis(configs, "max.block.ms", 60_000);
    long request = millis(configs, "request.timeout.ms", 30_000);
    long delivery =
        Math.max(
            millis(configs, "delivery.timeout.ms", 120_000),
            request + millis(configs, "linger.ms", 5));
    return new ProducerTraits(
        String.valueOf(configs.get("client.id")),
        allAcks
            && text(configs, "enable.idempotence", "true").equals("true")
            && !text(configs, "retries", "").equals("0")
            && millis(configs, "max.in.flight.requests.per.connection", 5) <= 5,
        configs.get("transactional.id") != null
            ? MemberReport.TRANSACTIONAL
            : allAcks ? MemberReport.FIT : MemberReport.WEAK_ACKS,
        Math.min(block / 2, HandoverProtocol.LONGEST_PATIENCE_MILLIS),
        Math.min(
            HandoverProtocol.LEASE_MILLIS + block + delivery,
            HandoverProtocol.LONGEST_EXPIRY_MILLIS),
        request);
  }

  private static String text(Map<String, ?> configs, String name, String otherwise) {
    Object value = configs.get(name);
    return value == null ? otherwise : value.toString().strip().toLowerCase(Locale.ROOT);
  }

  /** Connect sets some of these to the largest long. */
  private static long millis(Map<String, ?> configs, String name, long otherwise) {
    return Math.min(
        Long.parseLong(text(configs, name, Long.toString(otherwise))),
        HandoverProtocol.LONGEST_EXPIRY_MILLIS);
  }
}
