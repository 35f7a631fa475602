package dev.kpart.internal.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.Key;
import dev.kpart.internal.records.RecordView;
import dev.kpart.internal.repair.Recreations.PutBack;
import dev.kpart.internal.repair.RepairReport.Action;
import dev.kpart.internal.repair.RepairReport.Entry;
import dev.kpart.internal.table.KeyRows;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecreationsTest {
  private static final Key KEY = Key.of("profile-1");
  private static final int HOME = 7;

  private final Recreations keys =
      new Recreations(
          List.of(new Entry(KEY, 1, Action.TOMBSTONE), new Entry(KEY, 2, Action.TOMBSTONE)));

  @Test
  void theNewestValueFollowsEachTombstoneUntilNothingChanges() {
    keys.gained(record("first"));
    keys.gained(record("second"));
    assertThat(keys.due()).isEqualTo(afterEachTombstone(Key.of("second")));

    keys.gained(record("second", new RecordView.Header(Key.of(KeyRows.REPAIR_HEADER), null)));
    assertThat(keys.due()).isEmpty();

    keys.gained(record(null));
    assertThat(keys.due()).isEqualTo(afterEachTombstone(null));
    assertThat(keys.recreated()).containsExactly(new Entry(KEY, HOME, Action.RECREATED));
    assertThat(keys.atRisk()).isZero();
  }

  @Test
  void aKeyThatIsDeletedAgainNeedsNothing() {
    keys.gained(record("brief"));
    keys.gained(record(null));
    assertThat(keys.due()).isEmpty();
    assertThat(keys.recreated()).isEmpty();
  }

  @Test
  void aValueThatMayNeverCommitIsOnlyReported() {
    keys.hidden(record("uncommitted"));
    assertThat(keys.due()).isEmpty();
    assertThat(keys.atRisk()).isOne();
  }

  private static List<PutBack> afterEachTombstone(Key value) {
    return List.of(new PutBack(KEY, 1, value, List.of()), new PutBack(KEY, 2, value, List.of()));
  }

  private static RecordView record(String text, RecordView.Header... written) {
    return new RecordView() {
      {
        partition = HOME;
        setKey(ByteBuffer.wrap(KEY.bytes()));
        setValue(text == null ? null : ByteBuffer.wrap(Key.of(text).bytes()));
      }

      @Override
      public List<Header> headers() {
        return List.of(written);
      }
    };
  }
}
