package dev.kpart.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.OrderCheck.Cause;
import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.Words;
import dev.kpart.internal.order.SentRecords.Writer;
import dev.kpart.internal.records.RecordView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Holds the cause of disorder to seeded topics whose truth is known. */
class OrderAccuracyTest {
  private static final int TOPICS = Integer.getInteger("kpart.accuracy.topics", 450);
  private static final int FIRST = Integer.getInteger("kpart.accuracy.first", 0);

  private enum Kind {
    HEALTHY(null),
    FAILOVER(null),
    TAKING_TURNS(null),
    DELETED_AND_MADE_AGAIN(null),
    THREADS_OF_ONE_PRODUCER(Cause.CANNOT_TELL),
    COUNTER_RESTARTED(Cause.CANNOT_TELL),
    RACE(Cause.CONCURRENT_WRITERS),
    RETRIES(Cause.RETRIES),
    REPLAY(Cause.REPLAY);

    final Cause cause;

    Kind(Cause cause) {
      this.cause = cause;
    }
  }

  private record Event(int key, int version, long time, Writer writer, String value) {
    Event by(Writer other, long at) {
      return new Event(key, version, at, other, value);
    }
  }

  @Test
  void namesNoWrongCauseAndMostRightOnes() {
    Map<Kind, int[]> answers = new EnumMap<>(Kind.class);
    List<String> wrong = new ArrayList<>();
    for (int seed = FIRST; seed < FIRST + TOPICS; seed++) {
      Kind kind = List.of(Kind.values()).get(seed % Kind.values().length);
      TopicAudit audit = write(kind, new SplittableRandom(seed)).audit(SentRecords.VERSION);
      Cause cause = audit.order().cause();
      boolean offersTruth =
          kind == Kind.RACE
              && audit.findings().stream()
                  .anyMatch(finding -> finding.message().contains("Two such producers"));
      boolean isWrong =
          kind.cause == null
              ? cause != null || audit.order().missingRecords() != 0
              : cause != kind.cause && cause != Cause.CANNOT_TELL && !offersTruth;
      answers
          .computeIfAbsent(kind, unused -> new int[3])[isWrong ? 2 : cause == kind.cause ? 0 : 1]++;
      if (isWrong) {
        wrong.add(seed + ": " + kind + " as " + cause);
      }
    }
    answers.forEach(
        (kind, counts) -> System.out.println(Words.of(kind) + " " + Arrays.toString(counts)));

    assertThat(wrong).isEmpty();
    assertThat(answers.values()).allMatch(counts -> counts[0] > counts[1] / 2);
  }

  private static SentRecords write(Kind kind, SplittableRandom random) {
    int keys = 1 + (int) Math.pow(100, random.nextDouble());
    int count = keys * (6 + random.nextInt(20));
    int pause = (int) Math.pow(1_000, random.nextDouble());
    int style =
        kind == Kind.RETRIES
            ? 1 + random.nextInt(4)
            : kind == Kind.THREADS_OF_ONE_PRODUCER ? 0 : random.nextInt(5);
    Writer first = writer(style, 1);
    Writer second = writer(style, 2);
    int[] versions = new int[keys];
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int key = random.nextInt(keys);
      boolean takeTurns = kind == Kind.TAKING_TURNS || kind == Kind.RACE;
      boolean hasTakenOver =
          (kind == Kind.FAILOVER || kind == Kind.COUNTER_RESTARTED) && i >= count / 2;
      boolean isSecond = takeTurns ? random.nextBoolean() : hasTakenOver;
      if (kind == Kind.COUNTER_RESTARTED && i == count / 2) {
        Arrays.fill(versions, 0);
      }
      boolean deletes =
          kind == Kind.DELETED_AND_MADE_AGAIN && versions[key] > 2 && random.nextInt(4) == 0;
      events.add(
          new Event(
              key,
              ++versions[key],
              (long) i * pause,
              isSecond ? second : first,
              deletes ? null : "v" + i));
      versions[key] = deletes ? 0 : versions[key];
    }
    int batch = 1 + random.nextInt(Math.min(8, count / 4));
    switch (kind) {
      case RACE, THREADS_OF_ONE_PRODUCER ->
          overtake(events, first, kind == Kind.RACE ? second : first, random);
      case RETRIES -> {
        // An answer was lost, or else the batch itself, while later ones went on.
        for (int faults = 1 + random.nextInt(3); faults > 0; faults--) {
          int at = batch * random.nextInt(count / batch - 2);
          events.addAll(
              Math.min(events.size(), at + batch * (1 + random.nextInt(4))),
              List.copyOf(events.subList(at, at + batch)));
        }
      }
      case REPLAY -> {
        int from = random.nextInt(count / 2);
        boolean keepsTimes = random.nextBoolean();
        long now = (long) count * pause + 3_600_000;
        events.add(new Event(keys, 1, now, first, "later"));
        List.copyOf(events.subList(from, from + count / 3))
            .forEach(
                event ->
                    events.add(event.by(second, keepsTimes ? event.time : now + events.size())));
      }
      default -> {}
    }
    SentRecords sent = new SentRecords();
    for (int at = 0, size = kind == Kind.RETRIES ? batch : 1; at < events.size(); at += size) {
      List<Event> together = events.subList(at, Math.min(events.size(), at + size));
      List<RecordView> views =
          together.stream()
              .map(
                  event ->
                      sent.send(
                          event.writer, "k" + event.key, 0, event.version, event.time, event.value))
              .toList();
      for (RecordView view : style < 3 ? views : List.<RecordView>of()) {
        view.batchFirstTime = views.get(0).time;
        view.batchLastTime = views.get(views.size() - 1).time;
      }
    }
    return sent;
  }

  /** Some records arrive just after their key's next one, which another sender wrote. */
  private static void overtake(
      List<Event> events, Writer fast, Writer slow, SplittableRandom random) {
    boolean stampedOnArrival = random.nextBoolean();
    double share = Math.pow(0.02, random.nextDouble());
    Map<Integer, Integer> previous = new HashMap<>();
    boolean any = false;
    for (int i = 0; i < events.size(); i++) {
      Event later = events.get(i);
      Integer at = previous.put(later.key, i);
      if (at != null && (!any || random.nextDouble() < share)) {
        Event earlier = events.get(at);
        events.set(at, later.by(fast, stampedOnArrival ? earlier.time : later.time));
        events.set(i, earlier.by(slow, stampedOnArrival ? later.time : earlier.time));
        previous.remove(later.key);
        any = true;
      }
    }
  }

  /** With a producer id, with a header, with neither, and the last two as a dump shows them. */
  private static Writer writer(int style, int instance) {
    String header = style % 2 == 1 ? "host" : null;
    return style == 0
        ? Writer.idempotent(instance)
        : style < 3
            ? Writer.plain(header, "pod-" + instance)
            : Writer.dumped(header, "pod-" + instance);
  }
}
