package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.audit.TopicAudit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an audit's report says of the producers or services behind its records. */
public record WhoWrote(
    String by,
    List<TopicAudit.Origin> origins,
    TopicAudit.@Nullable Telltale telltale,
    List<Finding> findings) {
  public static final String BY_PRODUCER = "producer";
  static final WhoWrote UNKNOWN = new WhoWrote(BY_PRODUCER, List.of(), null, List.of());
}
