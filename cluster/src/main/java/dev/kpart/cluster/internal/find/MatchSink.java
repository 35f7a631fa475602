package dev.kpart.cluster.internal.find;

import dev.kpart.internal.find.Criteria;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.KeyMatcher;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;

/** Passes on the records of one key. */
final class MatchSink implements RecordVisitor {
  private final KeyMatcher matcher;
  private final Criteria criteria;
  private final History history;
  private final byte[] scratch = new byte[1024];

  MatchSink(KeyMatcher matcher, Criteria criteria, History history) {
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
    if (match != null && criteria.matches(record)) {
      history.add(Criteria.found(record), match);
    }
  }
}
