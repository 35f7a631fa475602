package dev.kpart.sandbox.internal;

import static dev.kpart.sandbox.internal.Waiting.attempt;
import static dev.kpart.sandbox.internal.Waiting.poll;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** A topic exists for the controller some time before its leaders accept records. */
record TopicReadiness(Admin admin) {
  void await(String topic, int partitions) {
    Map<TopicPartition, OffsetSpec> ends =
        IntStream.range(0, partitions)
            .boxed()
            .collect(Collectors.toMap(p -> new TopicPartition(topic, p), p -> OffsetSpec.latest()));
    attempt("see " + topic + " ready", () -> poll(() -> hasLeaders(topic, ends)));
  }

  private boolean hasLeaders(String topic, Map<TopicPartition, OffsetSpec> ends) throws Exception {
    try {
      var description = admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic);
      return requireNonNull(description).partitions().size() == ends.size()
          && admin.listOffsets(ends).all().get().size() == ends.size();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RetriableException) {
        return false;
      }
      throw e;
    }
  }
}
