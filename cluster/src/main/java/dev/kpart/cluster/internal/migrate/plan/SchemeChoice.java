package dev.kpart.cluster.internal.migrate.plan;

import static java.util.Objects.requireNonNull;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.InferredWriter;
import dev.kpart.cluster.internal.TopicInfo;
import dev.kpart.cluster.internal.migrate.Request;
import dev.kpart.cluster.internal.migrate.state.HashedPart;
import dev.kpart.cluster.internal.migrate.state.Placer;
import dev.kpart.cluster.internal.migrate.state.Rekeying;
import dev.kpart.cluster.internal.migrate.state.Setup;
import dev.kpart.cluster.internal.migrate.state.State;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.audit.AuditCode;
import dev.kpart.internal.audit.AuditFacts;
import dev.kpart.internal.keys.StreamsKey;
import dev.kpart.internal.migrate.MigrateCode;
import dev.kpart.internal.table.KeyRows;
import dev.kpart.internal.table.KeyTable;
import dev.kpart.internal.writers.WriterInference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides how keys are placed in the target. Verifying with a wrong hash would pass, so nothing is
 * guessed: without --scheme, the source's keys must leave only one answer.
 */
public final class SchemeChoice {

  private final Request request;
  private final KeyTable table;
  private final WriterInference inference;
  private final List<InferredWriter> writers;
  private final long lookalikeKeys;

  public SchemeChoice(Request request, KeyTable table, AuditFacts audit) {
    this.request = request;
    this.table = table;
    this.inference = audit.writers;
    this.lookalikeKeys = audit.lookalikeKeys();
    this.writers = inference.sure();
  }

  /** Returns the setup of a new migration. */
  public Setup setup(
      RunStart runStart, @Nullable String sourceCluster, @Nullable Rekeying rekeying) {
    TopicInfo source = runStart.source();
    TopicInfo target = runStart.target();
    Scheme given = request.scheme();
    InferredWriter sole = given == null ? soleWriter(source) : null;
    Scheme scheme = sole == null ? requireNonNull(given) : sole.scheme();
    Scheme sourceScheme = sourceScheme(source, scheme);
    HashedPart part = hashedPart(source);
    if (rekeying != null && !part.equals(HashedPart.WHOLE_KEY)) {
      throw new BadInputException(
          Prose.of(
              "Only a part of each key of %s is hashed, so %s cannot give it new keys; leave that"
                  + " out.",
              source.name(), Flag.REKEY));
    }
    return new Setup(
        source.name(),
        source.id().toString(),
        sourceCluster,
        request.target(),
        scheme.name(),
        sole != null,
        sole == null ? List.of() : sole.alsoFits().stream().map(Scheme::name).toList(),
        sourceScheme.name(),
        part.windowSuffix(),
        part.layout() == null ? null : part.layout().id(),
        rekeying,
        (target == null ? runStart.model() : target).replicationFactor(),
        HeldSettings.finalSettings(runStart.model(), target, request.partitions()),
        runStart.ends().time(),
        notes(source, scheme, sourceScheme));
  }

  /**
   * Holds the surveyed keys to what the setup assumes: on the first run, and on every later one.
   */
  public void check(State state) {
    if (request.hashedPart() == null
        && writers.stream().anyMatch(writer -> writer.keyLayout() != null)
        && !hashedParts().contains(state.setup.hashedPart())) {
      throw request.startAgain(
          request.source() + " now has keys of another layout than when the copy began.");
    }
    if (request.scheme() != null) {
      return;
    }
    Placer sourcePlacer = state.sourcePlacer();
    Placer target = state.targetPlacer();
    List<Placer> rivals =
        state.setup.rivalSchemes().stream()
            .map(name -> new Placer(Schemes.named(name), target.partitions(), target.part()))
            .toList();
    table.visit(
        key -> {
          int at = place(sourcePlacer, key);
          if (at != Scheme.RANDOM && (key.size() > 1 || key.partition(0) != at)) {
            throw untold(
                "%s has keys that %s did not place, such as %s."
                    .formatted(request.source(), sourcePlacer.scheme(), key.key().quoted()),
                "");
          }
          for (Placer rival : rivals) {
            if (place(rival, key) != place(target, key)) {
              throw untold(
                  "%s and %s both fit %s, but part ways at %s."
                      .formatted(
                          target.scheme(),
                          rival.scheme(),
                          request.source(),
                          Words.count(target.partitions(), "partition")),
                  "");
            }
          }
        });
  }

  private InferredWriter soleWriter(TopicInfo source) {
    if (writers.isEmpty()) {
      throw untold("The keys of " + source.name() + " do not tell which hash placed them.", "");
    }
    if (writers.size() > 1 || writers.get(0).partitions() != source.partitions()) {
      List<String> named = writers.stream().map(w -> w.scheme() + " at " + w.partitions()).toList();
      throw untold(
          "%s has %s, and was written by %s."
              .formatted(
                  source.name(),
                  Words.count(source.partitions(), "partition"),
                  Words.list(named, 4)),
          suggestion());
    }
    return writers.get(0);
  }

  private CharSequence suggestion() {
    InferredWriter current = inference.current();
    return current == null
        ? ""
        : Prose.of(" The latest records fit %s.", Flag.SCHEME.to(current.scheme()));
  }

  private HashedPart hashedPart(TopicInfo source) {
    HashedPart given = request.hashedPart();
    if (given != null) {
      return given;
    }
    List<HashedPart> parts = hashedParts();
    if (parts.size() == 1) {
      return parts.get(0);
    }
    if (parts.isEmpty() && !source.name().endsWith("-changelog")) {
      return HashedPart.WHOLE_KEY;
    }
    throw new BadInputException(
        Prose.of(
            "Cannot tell whether the keys of %s end in a Kafka Streams window, which is not hashed;"
                + " %s: 0 for none, 8 for a time window, 12 for a window store's changelog or 16"
                + " for a session. For a join's store, %s %s or %s.",
            source.name(),
            Flag.WINDOW_SUFFIX.after("give"),
            Flag.KEY_LAYOUT.after("give"),
            StreamsKey.OUTER_JOIN_STORE.id(),
            StreamsKey.FOREIGN_KEY_STORE.id()));
  }

  private List<HashedPart> hashedParts() {
    return writers.stream()
        .map(writer -> HashedPart.ofLayout(writer.keyLayout()))
        .distinct()
        .toList();
  }

  /** Returns the scheme of the largest writer at the source's present count, if there is one. */
  private Scheme sourceScheme(TopicInfo source, Scheme chosen) {
    return writers.stream()
        .filter(writer -> writer.partitions() == source.partitions())
        .findFirst()
        .filter(writer -> !writer.alsoFits().contains(chosen))
        .map(InferredWriter::scheme)
        .orElse(chosen);
  }

  private List<Finding> notes(TopicInfo source, Scheme scheme, Scheme sourceScheme) {
    List<Finding> notes = new ArrayList<>();
    if (!scheme.equals(sourceScheme)) {
      notes.add(
          MigrateCode.SCHEME_CHANGES.warning(
              "%s is written with %s, but the target is laid out for %s."
                  .formatted(source.name(), sourceScheme, scheme),
              "Make sure that every producer hashes with " + scheme + " before it starts."));
    }
    if (source.partitions() > 1 && inference.unexplainedKeys() > 0) {
      notes.add(
          AuditCode.UNEXPLAINED_KEYS.warning(
              ("No hash could be shown to have placed %s. Producers that choose partitions"
                      + " themselves will not agree with %s in the target.")
                  .formatted(Words.count(inference.unexplainedKeys(), "key"), scheme),
              Prose.of(
                  "Look at them with: %s", NextStep.run("audit").with(Flag.TOPIC, source.name()))));
    }
    if (lookalikeKeys > 0 && request.rekey() == null) {
      notes.add(
          AuditCode.LOOKALIKE_KEYS.warning(
              Words.count(lookalikeKeys, "key", "is", "are")
                  + " spelled in several ways. The copy keeps each key's bytes, so the spellings"
                  + " stay in different partitions, with no order between them.",
              Prose.of(
                  "%s canonical merges them. Look at them with: %s",
                  Flag.REKEY, NextStep.run("audit").with(Flag.TOPIC, source.name()))));
    }
    boolean moved =
        inference.splitKeys() > 0
            || writers.size() > 1
            || writers.stream().anyMatch(writer -> writer.partitions() != source.partitions());
    if (moved && source.isCompacted()) {
      notes.add(
          AuditCode.STRANDED_VALUES.warning(
              ("%s is compacted, and its keys have changed partition. A deleted key whose tombstone"
                      + " expires before the copy reaches it is copied as live.")
                  .formatted(source.name()),
              null));
    }
    return notes;
  }

  /** Refuses to guess, for this reason. */
  private static BadInputException untold(String reason, CharSequence hint) {
    return new BadInputException(
        Prose.of(
            "%s Say how the target's producers will hash, with %s ('kpart clients' lists them).%s",
            reason, Flag.SCHEME, hint));
  }

  private static int place(Placer placer, KeyRows key) {
    return placer.partition(key.array(), key.offset(), key.length());
  }
}
