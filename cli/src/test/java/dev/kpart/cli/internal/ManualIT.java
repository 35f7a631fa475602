package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.Manual.matches;
import static dev.kpart.cli.internal.Staging.customers;
import static dev.kpart.cli.internal.Staging.hoursAgo;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the manual to what the commands print on a broker. */
class ManualIT {
  /** These objects are keyed by users' names, not by fields. */
  private static final Set<String> MAPS = Set.of("topics", "settings");

  @Test
  @Tag("slow")
  void examplesShowWhatTheirCommandsPrintOnTheDemosTopics() throws IOException {
    try (Sandbox sandbox = Sandbox.start()) {
      DemoTopics topics = new DemoTopics(sandbox);
      topics.stageAudited();
      topics.stageExercises();

      assertThat(Manual.examples())
          .filteredOn(Manual.Example::needsCluster)
          .isNotEmpty()
          .allSatisfy(
              example ->
                  example.assertPrinted("-b", sandbox.bootstrapServers(), "--timeout", "2m"));
    }
  }

  @Test
  void everyJsonFieldIsListed() {
    String topic = SharedBroker.topic("reference", 3, Map.of("cleanup.policy", "compact"));
    Staging.write(topic, customers(0, 300), hoursAgo(2), "value");
    SharedBroker.get().growTopic(topic, 4);
    Staging.write(topic, customers(0, 100), hoursAgo(1), null);
    String other = SharedBroker.topic("reference", 2);
    SharedBroker.write(other, customers(0, 300));
    String group = SharedBroker.uniqueName("reference");
    SharedBroker.commit(group, topic, Map.of(0, 1L));
    String cluster = " --timeout 2m -b " + SharedBroker.bootstrapServers();

    List<String> lines =
        List.of(
            "locate KH01 -n 8 --explain",
            "clients",
            "check --observe 1s -t " + topic + cluster,
            "profiles",
            "audit -t " + topic + " --group " + group + cluster,
            "copartition " + topic + " " + other + cluster,
            "find cust-00004 -t " + topic + cluster,
            "skew -t " + topic + cluster,
            "skew -i - -n 3 --key-column tenant --key-column id",
            "grow -t " + topic + " --to 8 --matrix 4,8" + cluster,
            "assign --group " + group + " --consumers 2 --scenario join,restart" + cluster,
            "lag --observe 1s --group " + group + cluster,
            "unkeyed -n 6 --records 30 --producer all",
            "vectors",
            "migrate -t " + topic + " --to-topic to -n 8 --scheme java --group " + group + cluster,
            "repair -t " + topic + cluster);
    List<String> listed = matches("[`.](\\w+)(?:\\[])?`", Manual.page("reference/json.md"));
    for (String line : lines) {
      Run.Result result = InProcess.typed(line + " --format json", "tenant,id\na,1\nb,2\n");
      Set<String> printed = new TreeSet<>();
      collectFields(InProcess.json(result), printed);

      assertThat(printed).as("%s%n%s", line, result.err()).isNotEmpty().isSubsetOf(listed);
    }
  }

  private static void collectFields(JsonNode node, Set<String> fields) {
    if (node.isArray()) {
      node.forEach(element -> collectFields(element, fields));
    }
    node.forEachEntry(
        (name, value) -> {
          fields.add(name);
          if (!(value.isObject() && MAPS.contains(name))) {
            collectFields(value, fields);
          }
        });
  }
}
