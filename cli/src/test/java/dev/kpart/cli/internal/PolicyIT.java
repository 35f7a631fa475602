package dev.kpart.cli.internal;

import static dev.kpart.cli.internal.InProcess.ask;
import static dev.kpart.cli.internal.InProcess.askJson;
import static dev.kpart.cli.internal.InProcess.each;
import static dev.kpart.cli.internal.InProcess.finding;
import static dev.kpart.cli.internal.InProcess.findings;
import static dev.kpart.cli.internal.InProcess.typed;
import static dev.kpart.cli.internal.Traffic.java;
import static dev.kpart.cli.internal.Traffic.librdkafka;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

/** One policy under check, audit and watch, on the shared broker. */
class PolicyIT {
  private final String prefix = SharedBroker.uniqueName("policy") + "x";
  private final String all = prefix + ".*";
  @TempDir private Path dir;

  @Test
  void checkAndAuditHoldEachTopicToItsOwnRules() throws Exception {
    topic("dlq").add(300, java(6)).add(300, key -> 0).add(300, librdkafka(6)).send();
    topic("good").add(600, java(6)).send();
    topic("scheme").add(600, librdkafka(6)).send();
    topic("keyed").add(600, java(6)).add(0, System.currentTimeMillis(), null).send();
    topic("count");
    topic("sequence")
        .numberedFrom(10_000)
        .add(600, java(6))
        .numberedFrom(0)
        .add(600, java(6))
        .send();
    topic("field").add(600, java(6)).send();
    topic("hot").add(600, java(6)).keys(1).add(600, java(6)).send();
    String policy =
        policy(
            "{match: @dlq, order: irrelevant}",
            "{match: @field, sequence: 'header:none'}",
            "{match: @hot, failOn: [hot-key]}",
            "{match: @count, partitions: 12}",
            "{match: @.*, keyed: true, scheme: java, partitions: 6, sequence: 'header:id', owner:"
                + " a<b}",
            "{match: @good}",
            "{match: typo-@}");

    JsonNode check = askJson(1, "check", "-t", all, "--policy", policy);
    Map<String, String> expected =
        Map.of(
            "dlq",
            "ok",
            "good",
            "ok",
            "scheme",
            "problems scheme:crc32",
            "keyed",
            "problems keyed",
            "count",
            "problems partitions:6",
            "sequence",
            "problems sequence",
            "field",
            "problems sequence:missing",
            "hot",
            "problems failOn:hot-key");
    assertThat(verdicts(check)).isEqualTo(expected);
    assertThat(verdicts(askJson(1, "audit", "-t", all, "--policy", policy))).isEqualTo(expected);
    assertThat(findings(check)).containsExactly("policy-unused", "policy-unused");
    assertThat(check.get("summary").asText())
        .endsWith("; the policy has 2 entries that apply to no topic");
    assertThat(each(check, "findings", "message").toString())
        .contains("line 8) matches only topics that an earlier", "line 9) matches no topic");
    assertThat(ask("check", "-t", prefix + "keyed", "--policy", policy).expectExit(1).out())
        .contains("OWNER a<b", "--policy");
    assertThat(ask("check", "-t", all, "--policy", policy, "--format", "prometheus").out())
        .contains(
            "kpart_finding{code=\"policy-broken\",owner=\"a<b\",severity=\"error\",topic=\""
                + prefix
                + "keyed\"} 1");

    String xml =
        ask("check", "-t", all, "--policy", policy, "--format", "junit").expectExit(1).out();
    Document tests =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(xml)));
    XPath path = XPathFactory.newInstance().newXPath();
    assertThat(
            path.evaluate(
                "concat(//@tests, count(//testcase), //@failures, count(//failure))", tests))
        .isEqualTo("8866");
    assertThat(path.evaluate("//testcase[@name='" + prefix + "keyed']/failure", tests))
        .contains("OWNER a<b", "must have a key");
  }

  @Test
  void aBaselineAcceptsABrokenRuleButNotAnotherBreach() throws IOException {
    Traffic orders = topic("orders").add(600, java(6)).send();
    Traffic dlq = topic("dlq").add(600, java(6)).send();
    String policy = policy("{match: @dlq, order: irrelevant}", "{match: @orders, partitions: 3}");
    String baseline = dir.resolve("baseline.json").toString();
    ask("check", "-t", all, "--policy", policy, "--save-baseline", baseline).expectExit(0);

    dlq.sandbox.growTopic(dlq.topic, 8);
    dlq.spelled("{\"id\":\"%s\"}").add(600, librdkafka(8)).send();
    ask("check", "-t", all, "--policy", policy, "--baseline", baseline).expectExit(0);

    orders.sandbox.growTopic(orders.topic, 8);
    JsonNode grown = askJson(1, "check", "-t", all, "--policy", policy, "--baseline", baseline);
    assertThat(finding(grown.at("/topics/0"), "policy-broken").get("accepted").asBoolean())
        .isFalse();
  }

  @Test
  void aFlagReplacesARuleAndSaysSo() throws IOException {
    topic("orders").add(600, java(6)).send();

    Run.Result result =
        ask(
            "audit",
            "-t",
            all,
            "--expect",
            "java",
            "--policy",
            policy("{match: @.*, scheme: crc32}"));

    assertThat(result.expectExit(0).err())
        .containsIgnoringWhitespaces("--expect replaces the scheme");
  }

  @Test
  void aDumpStandsForTheTopicThatItIsNamedAfter() throws IOException {
    Path dump =
        Files.copy(
            Programs.root().resolve("testdata/dumps/kcat-J-grown.jsonl"),
            dir.resolve(prefix + ".dlq.jsonl"));

    typed("audit -i " + dump).expectExit(1);
    typed("audit -i " + dump + " --policy " + policy("{match: @.dlq, order: irrelevant}"))
        .expectExit(0);
    typed("audit -i " + dump + " --policy " + policy("{match: other}")).expectExit(2);
  }

  @Test
  void aWatchRaisesBrokenRulesAndNothingAboutIrrelevantOrder() throws IOException {
    Traffic orders = topic("orders").add(600, java(6)).send();
    Traffic dlq = topic("dlq").add(600, java(6)).send();
    String policy =
        policy(
            "{match: @dlq, order: irrelevant}",
            "{match: @orders, keyed: true, scheme: java, partitions: 3, sequence: 'header:id',"
                + " owner: pay}");

    try (Run.Running watch =
        Run.kpart(
                "watch",
                "-b",
                SharedBroker.bootstrapServers(),
                "--timeout",
                "2m",
                "-t",
                all,
                "--policy",
                policy)
            .start()) {
      Await.until("both are watched", () -> watch.out().split("WATCHING", -1).length == 3);
      dlq.add(600, librdkafka(6)).send();
      orders
          .numberedFrom(0)
          .add(600, java(6))
          .add(600, librdkafka(6))
          .add(0, orders.clock(), null)
          .send();
      for (String rule : List.of("keyed", "partitions:6", "scheme:crc32", "sequence")) {
        Await.until(
            rule + " is broken",
            () -> watch.out().contains("policy-broken (" + rule + "); owner pay"));
      }
      assertThat(watch.out()).doesNotContain("RAISED " + dlq.topic);
    }
  }

  private Map<String, String> verdicts(JsonNode report) {
    return report
        .get("topics")
        .valueStream()
        .collect(
            Collectors.toMap(
                topic -> topic.get("topic").asText().substring(prefix.length()),
                topic ->
                    topic.get("verdict").asText()
                        + topic
                            .get("findings")
                            .valueStream()
                            .filter(found -> found.get("code").asText().equals("policy-broken"))
                            .map(found -> " " + found.get("subject").asText())
                            .collect(Collectors.joining())));
  }

  private Traffic topic(String name) {
    SharedBroker.get().createTopic(prefix + name, 6);
    return new Traffic(SharedBroker.get(), prefix + name, 1);
  }

  private String policy(String... entries) throws IOException {
    String text = "version: 1\ntopics:\n- " + String.join("\n- ", entries).replace("@", prefix);
    return Files.writeString(dir.resolve("policy.yaml"), text).toString();
  }
}
