package dev.kpart.cluster.internal.migrate;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.cluster.internal.migrate.state.Transactions;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.IncompleteException;
import java.util.Optional;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/**
 * Looks behind a failure for a topic that was deleted, re-created or grown under the run. Kafka's
 * clients report that as a timeout, as offsets out of range, or not at all.
 */
final class TopicChanges {
  private final Context context;
  private @Nullable TopicInfo source;
  private @Nullable State state;

  TopicChanges(Context context) {
    this.context = context;
  }

  void follow(TopicInfo readSource) {
    source = readSource;
  }

  /** From here on the run may have written something. */
  void follow(State saved) {
    state = saved;
  }

  /** Returns a failure of the same kind that names such a change, or else this one. */
  RuntimeException explain(RuntimeException failure) {
    Optional<String> change;
    try {
      // Never advise deleting a target that may be in use: a finished one, or another run's.
      boolean inUse = (state != null && state.done()) || Transactions.isFence(failure);
      change = source != null && !inUse ? change(source) : Optional.empty();
    } catch (IncompleteException cannotLook) {
      return failure;
    }
    if (change.isEmpty()) {
      return failure;
    }
    CharSequence message =
        state == null
            ? change.get() + " Run this again."
            : context.request().startAgain(change.get()).prose();
    return failure instanceof BadInputException
        ? new BadInputException(message, failure)
        : new IncompleteException(message, failure);
  }

  private Optional<String> change(TopicInfo before) {
    Optional<String> change =
        change(context.sourceCluster(), before.name(), before.id().toString(), before.partitions());
    return change.isPresent() || state == null || state.targetId == null
        ? change
        : change(
            context.targetCluster(), state.setup.target(), state.targetId, state.target.size());
  }

  private static Optional<String> change(
      Connection cluster, String name, String id, int partitions) {
    TopicDescription now = cluster.glance(name).orElse(null);
    if (now == null || !now.topicId().toString().equals(id)) {
      return Optional.of(
          name
              + (now == null ? " was deleted" : " was deleted and re-created")
              + " during this run.");
    }
    return now.partitions().size() == partitions
        ? Optional.empty()
        : Optional.of(
            "%s went from %s to %s partitions during this run."
                .formatted(name, partitions, now.partitions().size()));
  }
}
