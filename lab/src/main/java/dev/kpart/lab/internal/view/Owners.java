package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static dev.kpart.internal.Words.count;

import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.internal.Words;
import dev.kpart.internal.report.Tone;
import dev.kpart.plan.AssignReport.Member;
import dev.kpart.plan.AssignReport.Move;
import dev.kpart.plan.AssignReport.Outcome;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Draws a group's members with their partitions.
 *
 * @param latest whether these are the members after the last step, which the next one can change
 */
record Owners(Changes changes, boolean latest) {
  private static final int MOST_MEMBERS = 60;
  private static final int MOST_PARTITIONS_EACH = 30;

  Element card(Outcome outcome, List<Member> members, List<Move> moves, List<String> stopped) {
    Map<String, String> movedFrom =
        moves.stream().collect(Collectors.toMap(Move::partition, Move::from, (a, b) -> a));
    boolean changed = !changes.text().isEmpty();
    return Blocks.card(
        "Who owns what",
        outcome.ownersCertain()
            ? null
            : "One possible outcome: in a real group, who gets which share depends on random member"
                + " ids.",
        el(
            "div.toolbar",
            changes.then("small.primary", "join", "Add a consumer"),
            changes.then("small", "rolling-restart", "Rolling restart"),
            changes.then("small", "add-partitions", "Add a partition"),
            changed ? List.of(changes.undo(), changes.reset()) : null),
        el(
            "ul.members",
            members.stream()
                .limit(MOST_MEMBERS)
                .map(
                    member ->
                        member(
                            member,
                            movedFrom,
                            stopped.contains(member.member()),
                            members.size() > 1))),
        members.size() > MOST_MEMBERS
            ? el(
                "p.caption",
                "And "
                    + count(members.size() - MOST_MEMBERS, "more consumer")
                    + ". The figures count them all.")
            : null);
  }

  private Element member(
      Member member, Map<String, String> movedFrom, boolean stopped, boolean mayLeave) {
    String name = member.member();
    List<String> owned = member.partitions();
    // When there are too many to draw, those that moved are the ones to see.
    Comparator<String> order =
        Comparator.comparing(p -> owned.size() > MOST_PARTITIONS_EACH && !movedFrom.containsKey(p));
    return el(
        stopped ? "li.stopped" : owned.isEmpty() ? "li.idle" : "li",
        el(
            "div.heading",
            el("strong", name),
            stopped
                ? Blocks.badge(Tone.BAD, "Stopped")
                : owned.isEmpty()
                    ? Blocks.badge(Tone.WARN, "Idle")
                    : el("span.caption", count(owned.size(), "partition"))),
        el(
            "div.chips",
            owned.stream()
                .sorted(order)
                .limit(MOST_PARTITIONS_EACH)
                .map(p -> partition(p, movedFrom.get(p))),
            owned.size() > MOST_PARTITIONS_EACH
                ? el(
                    "span.caption",
                    "and " + Words.number(owned.size() - MOST_PARTITIONS_EACH) + " more")
                : null),
        latest
            ? el(
                "div.toolbar",
                action("restart", "Restart", name),
                mayLeave ? action("leave", "Remove", name) : null)
            : null);
  }

  private Element action(String step, String label, String member) {
    return changes
        .then("link", step + ":" + member, label)
        .with("aria-label", label + " " + member);
  }

  private static Element partition(String partition, @Nullable String from) {
    return from == null
        ? el("span.chip", partition)
        : el("span.chip.marked", partition, el("span.route", "from " + from));
  }
}
