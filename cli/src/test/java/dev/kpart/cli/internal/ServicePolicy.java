package dev.kpart.cli.internal;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/**
 * Makes a broker refuse what managed services refuse. Which service it imitates is told by a word
 * in the topic's name.
 */
public final class ServicePolicy implements CreateTopicPolicy, AlterConfigPolicy {
  private static final String POLICY = "cleanup.policy";
  private static final long REDPANDA_MOST_MILLIS = 9_223_372_036_854L;
  private static final Set<String> SERVERLESS_SETTINGS =
      Set.of(
          POLICY,
          "compression.type",
          "max.message.bytes",
          "message.timestamp.type",
          "retention.bytes",
          "retention.ms");

  /** By topic. The broker makes one instance for creation and one for changes. */
  private static final Map<String, String> POLICIES = new ConcurrentHashMap<>();

  /** Stands for a service that does not have DescribeConfigs. */
  public static final class WithoutDescribeConfigs extends StandardAuthorizer {
    @Override
    public List<AuthorizationResult> authorize(
        AuthorizableRequestContext context, List<Action> actions) {
      if (actions.stream()
          .anyMatch(
              action ->
                  context.requestType() == ApiKeys.DESCRIBE_CONFIGS.id
                      && action.resourcePattern().name().contains("opaque"))) {
        throw new UnsupportedVersionException("The broker does not support DESCRIBE_CONFIGS");
      }
      return super.authorize(context, actions);
    }
  }

  @Override
  public void validate(CreateTopicPolicy.RequestMetadata request) {
    String topic = request.topic();
    refuseIf(
        topic.contains("eventhubs") && !Character.isLetterOrDigit(topic.charAt(0)),
        "A name must start with a letter or a digit");
    refuseIf(topic.contains("small") && request.numPartitions() > 2, "At most 2 partitions");
    refuseIf(
        topic.contains("finite") && "-1".equals(request.configs().get("retention.ms")),
        "Retention must be finite");
    POLICIES.put(topic, request.configs().getOrDefault(POLICY, "delete"));
  }

  /** KRaft also asks this about a new topic's settings, before it asks about the topic. */
  @Override
  public void validate(AlterConfigPolicy.RequestMetadata request) {
    String topic = request.resource().name();
    boolean isNew =
        StackWalker.getInstance()
            .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("createTopics")));
    request
        .configs()
        .forEach(
            (name, value) -> {
              refuseIf(
                  topic.contains("serverless")
                      && (!SERVERLESS_SETTINGS.contains(name) || (name.equals(POLICY) && !isNew)),
                  "Cannot alter " + name);
              refuseIf(
                  topic.contains("redpanda")
                      && name.endsWith(".ms")
                      && value != null
                      && Long.parseLong(value) > REDPANDA_MOST_MILLIS,
                  name + " would be clamped");
              refuseIf(
                  topic.contains("frozen") && !isNew && name.equals("retention.ms"),
                  "Retention is fixed at creation");
              if (name.equals(POLICY) && !isNew) {
                refuseIf(
                    topic.contains("confluent")
                        && "compact,delete".equals(value)
                        && "delete".equals(POLICIES.get(topic)),
                    "Altering from delete to compact and delete is not supported");
                POLICIES.put(topic, String.valueOf(value));
              }
            });
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}

  private static void refuseIf(boolean refused, String reason) {
    if (refused) {
      throw new PolicyViolationException(reason);
    }
  }
}
