package dev.kpart.internal.repair;

import dev.kpart.Finding;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.IncompleteException;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.groups.StreamsApplication;
import dev.kpart.internal.report.FindingProse;
import dev.kpart.internal.table.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Why a repair is refused, and what it has to say beyond its counts. */
public final class RepairFindings {
  private static final String REBUILD =
      "Kafka Streams finds a changelog by its name and would never read a copy, so reset the"
          + " application to rebuild its state.";

  private RepairFindings() {}

  public static void requireCompacted(Source topic, boolean internal) {
    if (internal || topic.name().startsWith("__")) {
      throw new BadInputException(
          topic.name() + " is an internal topic; repair only your applications' topics.");
    }
    Boolean compacted = topic.compacted();
    if (compacted == null) {
      throw new IncompleteException(
          "Cannot tell whether %s is compacted; grant this principal DescribeConfigs on it."
              .formatted(topic.name()));
    }
    if (!compacted) {
      throw new BadInputException(
          ("%s is not compacted, so a tombstone would remove nothing; 'kpart migrate' puts each"
                  + " key's records back in one partition.")
              .formatted(topic.name()));
    }
  }

  public static BadInputException beingWritten(String topic) {
    return new BadInputException(
        "%s is being written, and a tombstone could delete a key that is created again meanwhile; stop its producers and run this again."
            .formatted(topic));
  }

  /** For a repair that ends early because a producer has started. */
  public static IncompleteException interrupted(
      String topic, long written, long planned, Recreations last) {
    String ended =
        "A producer wrote to %s, so the repair ended after %s of %s; stop the producers and run this again."
            .formatted(topic, Words.number(written), Words.count(planned, "tombstone"));
    String keys =
        Words.list(last.recreated().stream().map(entry -> entry.key().quoted()).toList(), 20);
    return new IncompleteException(
        recreated(last)
            .map(
                found -> Prose.of("%s\n%s\nKeys: %s", ended, FindingProse.of(found).joined(), keys))
            .orElse(Prose.from(ended)));
  }

  private static Optional<Finding> recreated(Recreations keys) {
    String created =
        Words.count(keys.recreated().size(), "key", "was", "were")
            + " created again during the repair";
    if (keys.atRisk() > 0) {
      return Optional.of(
          RepairCode.RECREATED_KEYS.error(
              "%s. For %s the live value could not be put back, since it is behind an open transaction or keeps changing, and a reader may end without it."
                  .formatted(created, Words.number(keys.atRisk())),
              Prose.of(
                  "Write the current value of each again; %s lists them all.", Flag.KEYS_OUT)));
    }
    return keys.recreated().isEmpty()
        ? Optional.empty()
        : Optional.of(
            RepairCode.RECREATED_KEYS.warning(
                created
                    + ", and the live value was put back after each tombstone. That copy is in the"
                    + " key's old partition, where later updates do not replace it.",
                "Nothing was lost. Stop the producers before the next repair."));
  }

  public static List<Finding> of(Source source, RepairableKeys found, Recreations recreations) {
    List<Finding> findings = new ArrayList<>(recreated(recreations).stream().toList());
    NextStep migrate =
        NextStep.run("migrate")
            .with(Flag.TOPIC, source.name())
            .with(Flag.TO_TOPIC, "NEW")
            .withAny(Flag.PARTITIONS, source.partitions())
            .with(Flag.SCHEME, found.current == null ? "SCHEME" : found.current.scheme());
    boolean changelog = StreamsApplication.isChangelog(source.name());
    if (found.doubtfulKeys > 0) {
      findings.add(
          AuditCode.DOUBTFUL_KEYS
              .warning(
                  Words.count(found.doubtfulKeys, "key", "has", "have")
                      + " a tombstone in one partition and a value in another, but may be live: "
                      + (found.current != null
                          ? "the newest record is not in the partition that the key goes to now."
                          : "no single partitioner could be named as the current one."),
                  changelog
                      ? "Nothing is written for them. " + REBUILD
                      : Prose.of(
                          "Nothing is written for them. A copy puts each key's records together in"
                              + " time order, where compaction settles them:\n"
                              + "  %s",
                          migrate))
              .about("deletion"));
    }
    if (found.staleTwins > 0) {
      findings.add(
          AuditCode.STALE_TWINS.warning(
              Words.count(found.staleTwins, "live key", "has", "have")
                  + " an older value in another partition. A tombstone there would make readers"
                  + " delete the key.",
              changelog
                  ? REBUILD
                  : Prose.of("Merge each key's records in a new topic:\n  %s", migrate)));
    }
    findings.addAll(source.notes());
    return findings;
  }
}
