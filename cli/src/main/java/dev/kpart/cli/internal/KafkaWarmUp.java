package dev.kpart.cli.internal;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Lets Kafka's client set up its tables on another core while the command line is parsed. */
final class KafkaWarmUp {
  private static final Set<String> CLUSTER_FLAGS = Set.of("-b", "--bootstrap-server", "--profile");

  private KafkaWarmUp() {}

  /** Join the result before using Kafka: two threads that initialise its classes can deadlock. */
  static CompletableFuture<?> start(String... args) {
    return Arrays.stream(args).noneMatch(CLUSTER_FLAGS::contains)
        ? CompletableFuture.completedFuture(null)
        : CompletableFuture.supplyAsync(
            () ->
                List.of(
                    ApiKeys.values(),
                    Errors.values(),
                    AdminClientConfig.configNames(),
                    ConsumerConfig.configNames(),
                    ManagementFactory.getPlatformMBeanServer()));
  }
}
