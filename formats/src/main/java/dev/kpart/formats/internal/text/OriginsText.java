package dev.kpart.formats.internal.text;

import static java.util.Objects.requireNonNullElse;

import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.origins.OriginCode;
import java.util.ArrayList;
import java.util.List;

/** Prints who wrote a topic, where records are misplaced or the user has asked. */
final class OriginsText {
  private static final int MOST_ROWS = 8;
  private static final int LONGEST_NAME = 38;

  private OriginsText() {}

  static void print(TopicAudit topic, Page page) {
    List<TopicAudit.Origin> origins = topic.origins();
    boolean byProducer = topic.originBy().equals("producer");
    if (origins.isEmpty()
        || (byProducer && !OriginCode.MISPLACING_ORIGIN.isAmong(topic.findings()))) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(shown(byProducer ? "origin" : topic.originBy()), "scheme", "records", "misplaced"));
    for (TopicAudit.Origin origin : origins.subList(0, Math.min(origins.size(), MOST_ROWS))) {
      rows.add(
          List.of(
              shown(requireNonNullElse(origin.transactionalId(), origin.origin())),
              (origin.scheme() == null ? "?" : origin.scheme().name())
                  + (origin.fixed() ? ", fixed" : ""),
              Words.number(origin.records()),
              Words.number(origin.misplacedRecords())));
    }
    page.blank().table("llrr", rows);
    if (origins.size() > MOST_ROWS) {
      page.indented(2, "and " + (origins.size() - MOST_ROWS) + " more, which --format json lists");
    }
  }

  private static String shown(String text) {
    return Words.shorten(Words.escape(text), LONGEST_NAME);
  }
}
