package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks what {@link LiveApps} did. A record may be handled again; its first time counts. */
record LiveJournal(Path file, List<String> groups) {

  record Handled(String topic, String key, int number, String group, int partition) {}

  List<String> lines(String kind) throws IOException {
    String text = Files.exists(file) ? Files.readString(file) : "";
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> line.startsWith(kind + " "))
        .map(line -> line.substring(kind.length() + 1))
        .toList();
  }

  List<Handled> handled() throws IOException {
    return lines("handled").stream()
        .map(line -> line.split(" ", -1))
        .map(f -> new Handled(f[0], f[1], Integer.parseInt(f[2]), f[3], Integer.parseInt(f[4])))
        .toList();
  }

  List<Handled> outOfOrder() throws IOException {
    Set<String> seen = new HashSet<>();
    Map<String, Integer> highest = new HashMap<>();
    List<Handled> late = new ArrayList<>();
    for (Handled one : handled()) {
      String key = one.group + " " + one.topic + " " + one.key;
      if (!one.key.startsWith("-")
          && seen.add(key + " " + one.number)
          && highest.merge(key, one.number, Math::max) > one.number) {
        late.add(one);
      }
    }
    return late;
  }

  void awaitHandledOn(String topic, int partition) {
    Await.until(
        topic + " p" + partition + " is read",
        () -> handled().stream().anyMatch(h -> h.topic.equals(topic) && h.partition == partition));
  }

  /** Waits until every group has handled all that was acknowledged so far. */
  void assertPromiseKept() throws IOException {
    Set<String> due = new HashSet<>();
    lines("sent").forEach(sent -> groups.forEach(group -> due.add(sent + " " + group)));
    assertThat(due).isNotEmpty();
    Await.until(
        "no record is missing",
        () -> {
          Thread.sleep(500);
          lines("handled").forEach(line -> due.remove(line.substring(0, line.lastIndexOf(' '))));
          return due.isEmpty();
        });
    assertThat(outOfOrder()).as("records handled out of order").isEmpty();
    assertThat(lines("failed")).as("errors that applications saw").isEmpty();
  }
}
