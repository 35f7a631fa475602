package dev.kpart.internal.assign;

import dev.kpart.internal.Words;
import dev.kpart.internal.report.Cell;
import dev.kpart.internal.report.Layout;
import dev.kpart.plan.AssignReport.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Lays out who owns what, with a bar for each member's lag, or else its partition count. */
final class OwnersLayout {
  private static final int NAME_WIDTH = 24;
  private static final int BAR_WIDTH = 12;

  private OwnersLayout() {}

  static void add(String title, List<Member> members, int limit, Layout out) {
    List<Member> busy = members.stream().filter(member -> !member.partitions().isEmpty()).toList();
    List<Member> shown = busy.subList(0, Math.min(limit, busy.size()));
    long most = busy.stream().mapToLong(OwnersLayout::load).max().orElse(0);
    int nameWidth = shown.stream().mapToInt(member -> name(member).length()).max().orElse(0);
    int room = Layout.WIDTH - nameWidth - Words.number(most).length() - BAR_WIDTH - 8;
    List<List<?>> rows = new ArrayList<>();
    for (Member member : shown) {
      List<String> lines = fill(spans(member.partitions()), room);
      rows.add(
          List.of(
              name(member),
              Words.number(load(member)),
              Cell.bar((double) load(member), (double) most, BAR_WIDTH),
              lines.get(0)));
      lines.stream().skip(1).forEach(line -> rows.add(List.of("", "", "", line)));
    }
    out.blank()
        .text(
            title + (members.stream().anyMatch(member -> member.lag() != null) ? ", with lag" : ""))
        .table("lrll", rows);
    if (busy.size() > limit) {
      out.indented(2, "and " + Words.count(busy.size() - limit, "more member"));
    }
    List<String> idle =
        members.stream()
            .filter(member -> member.partitions().isEmpty())
            .map(OwnersLayout::name)
            .toList();
    if (!idle.isEmpty()) {
      out.indented(2, "idle: " + Words.list(idle, limit));
    }
  }

  private static long load(Member member) {
    return Objects.requireNonNullElse(member.lag(), (long) member.partitions().size());
  }

  private static String name(Member member) {
    return Words.shorten(Words.escape(member.member()), NAME_WIDTH);
  }

  /** Writes a-0, a-1, a-2 as a-0..2. */
  private static List<String> spans(List<String> partitions) {
    List<String> spans = new ArrayList<>();
    for (int first = 0; first < partitions.size(); ) {
      String start = partitions.get(first);
      String topic = start.substring(0, start.lastIndexOf('-') + 1);
      int number = Integer.parseInt(start.substring(topic.length()));
      int length = 1;
      while (first + length < partitions.size()
          && partitions.get(first + length).equals(topic + (number + length))) {
        length++;
      }
      spans.add(length < 3 ? start : start + ".." + (number + length - 1));
      first += length < 3 ? 1 : length;
    }
    return spans;
  }

  private static List<String> fill(List<String> words, int width) {
    List<String> lines = new ArrayList<>();
    for (String word : words) {
      int last = lines.size() - 1;
      if (last >= 0 && lines.get(last).length() + 1 + word.length() <= width) {
        lines.set(last, lines.get(last) + " " + word);
      } else {
        lines.add(Words.shorten(word, width));
      }
    }
    return lines;
  }
}
