package dev.kpart.formats.internal.yaml;

import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.codecs.internal.RecordFields;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.OriginCode;
import dev.kpart.internal.check.CheckCode;
import dev.kpart.internal.keys.SchemaRegistry;
import dev.kpart.internal.order.OrderCode;
import dev.kpart.internal.policy.Policy;
import dev.kpart.internal.policy.TopicRules;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.report.FindingCode;
import dev.kpart.internal.report.ReadCode;
import dev.kpart.internal.watch.WatchCode;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a policy as YAML's nodes, which know their lines and construct no object. */
public final class PolicyYaml {
  public static final List<String> RULES =
      List.of("match", "keyed", "scheme", "partitions", "sequence", "order", "failOn", "owner");

  /** The codes that a topic's findings can have. */
  public static final List<String> CODES =
      Stream.<FindingCode[]>of(
              AuditCode.values(),
              OrderCode.values(),
              OriginCode.values(),
              CheckCode.values(),
              WatchCode.values(),
              ReadCode.values())
          .flatMap(Stream::of)
          .map(FindingCode::code)
          .sorted()
          .toList();

  private static final int VERSION = 1;

  private final String file;
  private final @Nullable SchemaRegistry registry;

  private PolicyYaml(String file, @Nullable SchemaRegistry registry) {
    this.file = file;
    this.registry = registry;
  }

  /** With a registry, a sequence can lie in Avro or Protobuf. */
  public static Policy read(InputStream in, String file, @Nullable SchemaRegistry registry) {
    PolicyYaml reader = new PolicyYaml(file, registry);
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    try {
      Node root = new Yaml(options).compose(new UnicodeReader(in));
      if (root == null) {
        throw reader.refusal(0, "it is empty; start it with 'version: 1' and 'topics:'.");
      }
      return reader.policy(root);
    } catch (MarkedYAMLException e) {
      throw reader.refusal(
          e.getProblemMark() == null ? 0 : e.getProblemMark().getLine(),
          "it is not YAML: "
              + Words.escape(e.getProblem())
              + ". Indent with spaces, and put a pattern in single quotes.");
    } catch (YAMLException e) {
      throw new BadInputException(
          "The policy %s cannot be read as YAML in UTF-8: %s"
              .formatted(file, Words.escape("" + e.getMessage())),
          e);
    }
  }

  private Policy policy(Node root) {
    // A later version may have other fields, so its number is judged before them.
    if (root instanceof MappingNode top) {
      top.getValue().stream()
          .filter(field -> text(field.getKeyNode()).equals("version"))
          .forEach(field -> value(field.getValueNode(), PolicyYaml::version));
    }
    Map<String, Node> fields = fields(root, List.of("version", "topics"));
    required(fields, "version", root);
    return new Policy(list(required(fields, "topics", root)).stream().map(this::entry).toList());
  }

  private TopicRules entry(Node node) {
    Map<String, Node> fields = fields(node, RULES);
    RecordField sequence =
        optional(fields.get("sequence"), text -> RecordFields.parseShown(text, registry));
    boolean irrelevant =
        "irrelevant"
            .equals(optional(fields.get("order"), text -> oneOf(text, "irrelevant", "required")));
    if (irrelevant && sequence != null) {
      throw refusal(
          required(fields, "sequence", node),
          "a sequence checks order, which this entry calls irrelevant; leave out one of them.");
    }
    Node failOn = fields.get("failOn");
    return new TopicRules(
        file,
        node.getStartMark().getLine() + 1,
        value(required(fields, "match", node), PolicyYaml::pattern),
        "true".equals(optional(fields.get("keyed"), text -> oneOf(text, "true", "false"))),
        optional(fields.get("scheme"), Schemes::named),
        optional(fields.get("partitions"), text -> Checks.analysablePartitionCount(number(text))),
        sequence,
        irrelevant,
        failOn == null
            ? Set.of()
            : list(failOn).stream()
                .map(code -> value(code, PolicyYaml::code))
                .collect(Collectors.toSet()),
        optional(fields.get("owner"), Words::escape));
  }

  private Map<String, Node> fields(Node node, List<String> known) {
    if (!(node instanceof MappingNode mapping)) {
      throw refusal(node, "expected fields, such as '" + known.get(0) + ": ...'.");
    }
    Map<String, Node> fields = new HashMap<>();
    for (NodeTuple field : mapping.getValue()) {
      String name = text(field.getKeyNode());
      if (!known.contains(name)) {
        throw refusal(
            field.getKeyNode(),
            shown(name) + " is unknown; the fields here are " + Words.list(known) + ".");
      }
      if (fields.put(name, field.getValueNode()) != null) {
        throw refusal(field.getKeyNode(), name + " is given twice.");
      }
    }
    return fields;
  }

  private Node required(Map<String, Node> fields, String name, Node parent) {
    Node node = fields.get(name);
    if (node == null) {
      throw refusal(parent, "the field '" + name + "' is missing.");
    }
    return node;
  }

  private List<Node> list(Node node) {
    if (!(node instanceof SequenceNode list)) {
      throw refusal(node, "expected a list, as [a, b] or as lines that start with '- '.");
    }
    return list.getValue();
  }

  private String text(Node node) {
    if (!(node instanceof ScalarNode scalar)) {
      throw refusal(
          node, "expected one value; put it in single quotes if it starts with a bracket.");
    }
    if (scalar.getTag().equals(Tag.NULL) || scalar.getValue().isBlank()) {
      throw refusal(node, "a value is missing.");
    }
    return scalar.getValue().strip();
  }

  private <T> @Nullable T optional(@Nullable Node node, Function<String, T> parser) {
    return node == null ? null : value(node, parser);
  }

  private <T> T value(Node node, Function<String, T> parser) {
    String text = text(node);
    try {
      return parser.apply(text);
    } catch (BadInputException e) {
      throw refusal(node, Prose.from(e));
    }
  }

  private static int version(String text) {
    if (number(text) != VERSION) {
      throw new BadInputException(
          "it has version %s, but this kpart reads only version %s.".formatted(text, VERSION));
    }
    return VERSION;
  }

  private static int number(String text) {
    if (!text.matches("0|[1-9][0-9]{0,8}")) {
      throw new BadInputException("expected a whole number, but got " + shown(text) + ".");
    }
    return Integer.parseInt(text);
  }

  private static String oneOf(String text, String one, String other) {
    if (!text.equalsIgnoreCase(one) && !text.equalsIgnoreCase(other)) {
      throw new BadInputException(
          "expected %s or %s, but got %s.".formatted(one, other, shown(text)));
    }
    return text.toLowerCase(Locale.ROOT);
  }

  private static String code(String text) {
    if (!CODES.contains(text)) {
      throw new BadInputException(
          shown(text)
              + " is no code of a topic's finding, such as hot-key, null-keys or skewed;"
              + " docs/reference/findings.md lists them.");
    }
    return text;
  }

  private static Pattern pattern(String text) {
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          shown(text)
              + " is no regular expression ("
              + e.getDescription()
              + "); '.*' stands for any text.",
          e);
    }
  }

  private static String shown(String text) {
    return Key.of(Words.shorten(text, 60)).quoted();
  }

  private BadInputException refusal(Node node, CharSequence why) {
    return refusal(node.getStartMark().getLine(), why);
  }

  private BadInputException refusal(int lineFromZero, CharSequence why) {
    return new BadInputException(
        Prose.of("The policy %s, line %s: %s", file, lineFromZero + 1, why));
  }
}
