package dev.kpart.cluster.internal.check;

import dev.kpart.Finding;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.groups.GroupObserver;
import dev.kpart.cluster.internal.scan.TopicScan;
import dev.kpart.internal.check.CheckWording;
import dev.kpart.internal.copartition.CopartitionFacts;
import dev.kpart.internal.groups.StreamsApplication;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.table.TableOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares the topics that a Kafka Streams application reads side by side. */
record JoinCheck(Connection connection, TableOptions options) {
  /** Counts, hashes and encodings show in little. */
  private static final long SAMPLE_BYTES = 2 << 20;

  /** Returns what is wrong, by topic. Only topics that could be read are compared. */
  Map<String, List<Finding>> among(Set<String> topics) {
    Map<String, List<Finding>> findings = new HashMap<>();
    for (StreamsApplication application : new GroupObserver(connection).streamsApplications()) {
      List<String> inputs = application.inputs().stream().filter(topics::contains).toList();
      if (inputs.size() > 1) {
        compare(application, inputs, findings);
      }
    }
    return findings;
  }

  private void compare(
      StreamsApplication application, List<String> inputs, Map<String, List<Finding>> findings) {
    TopicScan scan =
        new TopicScan(connection, options.withMemory(options.memoryBytes() / inputs.size()))
            .sample(SAMPLE_BYTES);
    List<KeyTable> tables = new ArrayList<>();
    try {
      inputs.forEach(topic -> tables.add(scan.read(topic)));
      List<CopartitionFacts.Side> sides = tables.stream().map(CopartitionFacts.Side::of).toList();
      for (int a = 0; a < inputs.size(); a++) {
        for (int b = a + 1; b < inputs.size(); b++) {
          CopartitionFacts facts =
              CopartitionFacts.of(tables.get(a), sides.get(a), tables.get(b), sides.get(b));
          for (int[] pair : new int[][] {{a, b}, {b, a}}) {
            if (facts.mayMissInAJoin()) {
              findings
                  .computeIfAbsent(inputs.get(pair[0]), unused -> new ArrayList<>())
                  .add(
                      CheckWording.notCopartitioned(
                          application.group(),
                          inputs.get(pair[1]),
                          facts,
                          application.mayRepartition()));
            }
          }
        }
      }
    } finally {
      tables.forEach(KeyTable::close);
    }
  }
}
