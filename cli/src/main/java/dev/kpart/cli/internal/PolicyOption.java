package dev.kpart.cli.internal;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Scheme;
import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.scan.TopicPattern;
import dev.kpart.formats.internal.yaml.PolicyYaml;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.records.RecordField;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The --policy flag. */
final class PolicyOption {
  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "Hold each topic to the rules in this YAML file. A broken rule is an error.")
  private @Nullable Path file;

  @Nullable Path file() {
    return file;
  }

  /** Reads it, without the rules that --expect or --sequence replaces. */
  Policy read(
      Terminal terminal,
      @Nullable SchemaRegistry registry,
      @Nullable Scheme expected,
      @Nullable RecordField sequence) {
    if (file == null) {
      return Policy.NONE;
    }
    try (InputStream in = InputOptions.open(file)) {
      return PolicyYaml.read(in, file.toString(), registry)
          .overriddenBy(expected, sequence, terminal::warn);
    } catch (IOException e) {
      throw InputOptions.unreadable(file, e);
    }
  }

  /** One policy serves a whole cluster, so an entry for a topic that was not selected is in use. */
  List<Finding> unused(Policy policy, Connection connection) {
    return file == null
        ? List.of()
        : policy.unused(new TopicPattern(".*", List.of()).listed(connection));
  }

  /** A dump stands for the topic that its file is named after. */
  TopicRules ofDump(Policy policy, @Nullable Path dump) {
    if (file == null) {
      return TopicRules.NONE;
    }
    String topic =
        dump == null
            ? ""
            : String.valueOf(dump.getFileName()).replaceFirst("(\\.\\w+?)?(\\.gz)?$", "");
    TopicRules rules = policy.of(topic);
    if (dump == null || rules.file() == null) {
      throw new BadInputException(
          (dump == null
                  ? "Standard input has no name"
                  : "No entry of the policy matches " + Key.of(topic).quoted())
              + ". For --policy, name a dump after its topic, as in orders.jsonl.");
    }
    return rules;
  }
}
