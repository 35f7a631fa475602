package dev.kpart.producer;

import dev.kpart.internal.handover.HandoverProtocol;
import dev.kpart.internal.handover.MemberReport;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What the application's settings mean for a handover. */
final class ProducerTraits {
  final String clientId;
  final boolean idempotent;
  final String fitness;
  final long patienceMillis;

  /** For how long a send that failed may still be on its way. */
  final long doubtMillis;

  ProducerTraits(Map<String, ?> configs) {
    boolean allAcks = Set.of("all", "-1").contains(text(configs, "acks", "all"));
    clientId = String.valueOf(configs.get("client.id"));
    idempotent =
        allAcks
            && text(configs, "enable.idempotence", "true").equals("true")
            && number(configs, "retries", 1) != 0
            && number(configs, "max.in.flight.requests.per.connection", 5) <= 5;
    fitness =
        configs.get("transactional.id") != null
            ? MemberReport.TRANSACTIONAL
            : allAcks ? MemberReport.FIT : MemberReport.WEAK_ACKS;
    patienceMillis =
        Math.min(
            number(configs, "max.block.ms", 60_000) / 2, HandoverProtocol.LONGEST_PATIENCE_MILLIS);
    doubtMillis =
        Math.min(number(configs, "request.timeout.ms", 30_000), HandoverProtocol.EXPIRY_MILLIS);
  }

  private static String text(Map<String, ?> configs, String name, String otherwise) {
    Object value = configs.get(name);
    return value == null ? otherwise : value.toString().strip().toLowerCase(Locale.ROOT);
  }

  private static long number(Map<String, ?> configs, String name, long otherwise) {
    return Long.parseLong(text(configs, name, Long.toString(otherwise)));
  }
}
