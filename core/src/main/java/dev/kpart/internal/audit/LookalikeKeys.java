package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.keys.DecodedKey;
import dev.kpart.internal.keys.KeyDifference;
import dev.kpart.internal.keys.SchemaId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys with spellings that differ in one way, and one of them in its earlier and its later one.
 *
 * @param schemaIds all that the topic's keys start with
 * @param since when a key first got its second spelling
 * @param lastOfBoth the last time of the spelling that was given up first; -1 without times
 * @param lastOfEither the last time of the other
 */
public record LookalikeKeys(
    KeyDifference difference,
    long keys,
    Spelled first,
    Spelled second,
    List<SchemaId> schemaIds,
    @Nullable Instant since,
    long lastOfBoth,
    long lastOfEither)
    implements Fact {
  /** One spelling of a key, where it is, and when any key first had its schema id. */
  public record Spelled(Key key, int partition, DecodedKey decoded, @Nullable Instant idSince) {}

  @Override
  public Finding finding() {

    String message =
        "%s spelled in two or more ways, which lie in different partitions: %s.%s For example:%s"
            .formatted(
                Words.count(keys, "key", "is", "are"),
                LookalikeWording.explanation(
                    difference, first.decoded(), second.decoded(), schemaIds),
                when(),
                LookalikeWording.examples(
                    first.key(),
                    first.decoded(),
                    "on p" + first.partition(),
                    second.key(),
                    second.decoded(),
                    "on p" + second.partition()));
    return AuditCode.LOOKALIKE_KEYS
        .errorIf(
            difference.isCertain(),
            message,
            Prose.of(
                "%s That moves the keys of whoever changes: let consumers catch up first.%s",
                LookalikeWording.fix(difference, first.decoded(), second.decoded()),
                difference.canBeMerged()
                    ? Prose.of(
                        " To merge what is already written, use '%s'.",
                        NextStep.run("migrate").with(Flag.REKEY, "canonical"))
                    : ""))
        .about(Words.of(difference));
  }

  private String when() {
    Instant first = this.first.idSince();
    Instant second = this.second.idSince();
    if (this.difference == KeyDifference.SCHEMA_CHANGED && first != null && second != null) {
      Spelled later = first.isAfter(second) ? this.first : this.second;
      return " Schema id %s first appears at %s."
          .formatted(
              later.decoded().schemaId(), Words.time(first.isAfter(second) ? first : second));
    }
    return this.since == null || !this.difference.isCertain()
        ? ""
        : " A key first has both at " + Words.time(this.since) + ".";
  }
}
