package dev.kpart.internal.audit;

import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyDecoder;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.KeyVisitor;
import dev.kpart.internal.table.Shards;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.table.Summary;
import java.time.Clock;
import java.util.List;

/** Fills two summaries and merges them into an empty one, so that no total can skip a merge. */
public record InPieces(KeyTable table) implements Shards {
  @Override
  public Source source() {
    return table.source();
  }

  @Override
  public KeyCodecs codecs() {
    return table.codecs();
  }

  @Override
  public List<SchemaId> headerIds() {
    return table.headerIds();
  }

  @Override
  public void regroup(KeyDecoder decoder) {
    table.regroup(decoder);
  }

  @Override
  public Clock clock() {
    return table.clock();
  }

  @Override
  public <S extends Summary<S>> S summarize(Summary.Factory<S> factory) {
    S even = factory.create();
    S odd = factory.create();
    table.visit(
        new KeyVisitor() {
          @Override
          public void add(KeyRows key) {
            pieceOf(key).add(key);
          }

          @Override
          public void addUnkeyed(KeyRows rows) {
            odd.addUnkeyed(rows);
          }

          @Override
          public void addRepairs(KeyRows key) {
            pieceOf(key).addRepairs(key);
          }

          @Override
          public void addSpellings(List<KeyRows> keys) {
            pieceOf(keys.get(0)).addSpellings(keys);
          }

          private S pieceOf(KeyRows key) {
            return key.canonicalHash() % 2 == 0 ? even : odd;
          }
        });
    S whole = factory.create();
    whole.merge(odd);
    whole.merge(even);
    return whole;
  }
}
