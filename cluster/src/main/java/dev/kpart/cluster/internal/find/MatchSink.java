package dev.kpart.cluster.internal.find;

import static java.util.Objects.requireNonNull;

import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Header;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.KeyMatcher;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.records.RecordVisitor;

/** Passes on the records of one key. */
final class MatchSink implements RecordVisitor {
  private final KeyMatcher matcher;
  private final ScanRange range;
  private final History history;
  private final byte[] scratch = new byte[1024];

  MatchSink(KeyMatcher matcher, ScanRange range, History history) {
    this.matcher = matcher;
    this.range = range;
    this.history = history;
  }

  @Override
  public void accept(RecordView record) {
    Match match =
        record.keyLength < 0
            ? null
            : matcher.match(record.keyArray, record.keyOffset, record.keyLength, scratch);
    if (match != null && range.includes(record.time)) {
      history.add(
          Found.of(
              record.partition,
              record.offset,
              record.time,
              requireNonNull(record.key()),
              record.value(),
              record.headers().stream()
                  .map(
                      header ->
                          Header.of(
                              header.name().text(),
                              header.value() == null ? null : header.value().bytes()))
                  .toList()),
          match);
    }
  }
}
