package dev.kpart.internal.audit;

import dev.kpart.audit.GroupState;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.KeyDisplay;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import dev.kpart.internal.table.Source;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.SplitStreamsKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Walks a table and tells a listener about each key that the audit counts. */
final class KeyListing implements KeyVisitor {
  private final DamageSetting setting;
  private final KeyDisplay display;

  private final @Nullable SplitStreamsKeys streamsKeys;
  private final Consumer<AuditFacts.ListedKey> listener;

  KeyListing(
      DamageSetting setting,
      @Nullable SplitStreamsKeys streamsKeys,
      KeyDisplay display,
      Consumer<AuditFacts.ListedKey> listener) {
    this.streamsKeys = streamsKeys;
    this.setting = setting;
    this.display = display;
    this.listener = listener;
  }

  @Override
  public void add(KeyRows key) {
    List<String> problems = new ArrayList<>();
    int current = setting.currentPartition(key);
    if (setting.isSplit(key)) {
      problems.add("split");
      if (setting.isZombie(key, current)) {
        problems.add("zombie");
      } else if (setting.compacted() && setting.hasStaleTwin(key, current)) {
        problems.add("stale-twin");
      }
    } else if (streamsKeys != null && streamsKeys.isSplit(key)) {
      problems.add("split");
    }
    if (setting.isSplit(key) || key.sizeWithRepairs() > key.size()) {
      addGroups(List.of(key), problems);
    }
    if (setting.compacted() && Zombies.isStranded(key, current)) {
      problems.add("stranded");
    }
    tell(key, problems);
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    for (Spellings.Lookalike lookalike : setting.lookalikes(keys)) {
      List<String> problems = new ArrayList<>(List.of("lookalike"));
      if (lookalike.difference().isCertain()) {
        addGroups(lookalike.spellings(), problems);
      }
      lookalike.spellings().forEach(key -> tell(key, problems));
    }
  }

  private void addGroups(List<KeyRows> spellings, List<String> problems) {
    List<GroupOffsets> groups = setting.source().groups();
    for (int group = 0; group < groups.size(); group++) {
      GroupState state = GroupReading.state(spellings, group, setting);
      if (state != GroupState.CLEAR) {
        problems.add(Words.of(state) + ":" + groups.get(group).group());
      }
    }
  }

  private void tell(KeyRows key, List<String> problems) {
    if (!problems.isEmpty()) {
      int belongs = setting.expected() == null ? Rule.NOWHERE : setting.expected().place(key);
      int shown =
          IntStream.range(0, key.size())
              .boxed()
              .max(
                  Comparator.<Integer, Boolean>comparing(row -> key.partition(row) != belongs)
                      .thenComparingLong(key::lastTime)
                      .thenComparingInt(key::partition))
              .orElse(0);
      listener.accept(
          new AuditFacts.ListedKey(
              display.of(key.key()),
              problems,
              key.partitions(),
              key.partition(shown),
              setting.source().has(Source.Column.OFFSET) ? key.lastOffset(shown) : null));
    }
  }
}
