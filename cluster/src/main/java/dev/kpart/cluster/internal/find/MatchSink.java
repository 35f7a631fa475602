package dev.kpart.cluster.internal.find;

import dev.kpart.Key;
import dev.kpart.cluster.internal.scan.RecordBytes;
import dev.kpart.cluster.internal.scan.RecordListener;
import dev.kpart.cluster.internal.scan.ScanRange;
import dev.kpart.internal.find.FindReport.Found;
import dev.kpart.internal.find.FindReport.Header;
import dev.kpart.internal.find.FindReport.Match;
import dev.kpart.internal.find.History;
import dev.kpart.internal.find.KeyMatcher;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Passes on the records of one key. */
final class MatchSink implements RecordListener {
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
  public void accept(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    Match match = record.key() == null ? null : match(record.key());
    if (match != null && range.includes(record.timestamp())) {
      history.add(
          Found.of(
              record.partition(),
              record.offset(),
              record.timestamp(),
              copy(record.key()),
              record.value() == null ? null : copy(record.value()),
              Arrays.stream(record.headers().toArray())
                  .map(header -> Header.of(Key.of(RecordBytes.name(header)).text(), header.value()))
                  .toList()),
          match);
    }
  }

  private @Nullable Match match(ByteBuffer key) {
    return matcher.match(key.array(), key.arrayOffset() + key.position(), key.remaining(), scratch);
  }

  private static Key copy(ByteBuffer bytes) {
    return Key.of(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
  }
}
