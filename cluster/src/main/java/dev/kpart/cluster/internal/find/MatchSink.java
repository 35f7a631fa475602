package dev.kpart.cluster.internal.find;

import dev.kpart.internal.find.Criteria;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.FoundOrder;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.KeyMatcher;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;

/** Passes on the records of one key. */
final class MatchSink implements RecordVisitor {
  private final KeyMatcher matcher;
  private final Criteria criteria;
  private final History history;
  private final FoundOrder order;
  private final byte[] scratch = new byte[1024];

  MatchSink(KeyMatcher matcher, Criteria criteria, History history, FoundOrder order) {
    this.order = order;
    this.matcher = matcher;
    this.criteria = criteria;
    this.history = history;
  }

  @Override
  public void accept(RecordView record) {
    Match match =
        record.keyLength < 0
            ? null
            : matcher.match(record.keyArray, record.keyOffset, record.keyLength, scratch);
    if (match != null) {
      // A record that is not listed can still have overtaken one that is.
      Found found = order.add(record);
      if (criteria.matches(record)) {
        history.add(found, match);
      }
    }
  }
}
