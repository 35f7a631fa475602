package dev.kpart.internal.audit;

import dev.kpart.internal.Words;
import dev.kpart.internal.table.GroupOffsets;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyVisitor;
import java.util.ArrayList;
import java.util.List;

/** Walks a table and tells a listener about each key that the audit counts. */
final class KeyListing implements KeyVisitor {
  private final Damage.Setting setting;
  private final boolean compacted;
  private final Audit.KeyListener listener;

  KeyListing(Damage.Setting setting, boolean compacted, Audit.KeyListener listener) {
    this.setting = setting;
    this.compacted = compacted;
    this.listener = listener;
  }

  @Override
  public void add(KeyRows key) {
    List<String> problems = new ArrayList<>();
    int home = setting.home(key);
    if (setting.isSplit(key)) {
      problems.add("split");
      if (Zombies.isZombie(key, home)) {
        problems.add("zombie");
      } else if (compacted && Zombies.hasStaleTwin(key, home)) {
        problems.add("stale-twin");
      }
      addGroups(List.of(key), problems);
    }
    if (compacted && Zombies.isStranded(key, home)) {
      problems.add("stranded");
    }
    tell(key, problems);
  }

  @Override
  public void addSpellings(List<KeyRows> keys) {
    Spellings spellings = setting.spellings();
    for (Spellings.Lookalike lookalike :
        spellings == null ? List.<Spellings.Lookalike>of() : spellings.lookalikes(keys)) {
      List<String> problems = new ArrayList<>(List.of("lookalike"));
      if (lookalike.cause().certain) {
        addGroups(lookalike.spellings(), problems);
      }
      lookalike.spellings().forEach(key -> tell(key, problems));
    }
  }

  private void addGroups(List<KeyRows> spellings, List<String> problems) {
    List<GroupOffsets> groups = setting.source().groups();
    for (int group = 0; group < groups.size(); group++) {
      GroupState state = GroupState.of(spellings, group, setting);
      if (state != GroupState.CLEAR) {
        problems.add(Words.of(state) + ":" + groups.get(group).group());
      }
    }
  }

  private void tell(KeyRows key, List<String> problems) {
    if (!problems.isEmpty()) {
      listener.accept(key.key(), problems, key.partitions());
    }
  }
}
