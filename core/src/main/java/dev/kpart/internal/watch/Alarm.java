package dev.kpart.internal.watch;

import dev.kpart.Key;
import dev.kpart.internal.audit.Fact;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.keys.SchemaId;
import dev.kpart.internal.order.OrderFacts;
import dev.kpart.internal.records.RecordField;
import dev.kpart.internal.writers.Rule;
import dev.kpart.internal.writers.Rule.Hashed;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that is going wrong on a watched topic. */
public sealed interface Alarm {
  /**
   * A writer other than the expected one: another hash, or the same at another count.
   *
   * @param expectedHasWritten false if the expected writer was only named, and never seen
   */
  record OtherWriter(Hashed expected, boolean expectedHasWritten, Hashed actual, Example example)
      implements Alarm {}

  /** The topic has got more partitions. */
  record Grown(int from, int to) implements Alarm {}

  /** So many keys are not where the expected rule puts them, and no scheme explains that. */
  record Unexplained(Rule expected, int keys, boolean many, Example example) implements Alarm {}

  /** On a topic whose writer is not known, keys move from one partition to another. */
  record SplitKeys(Example example) implements Alarm {}

  /** The audit's fact about keys in several spellings, and who wrote the later ones. */
  record Spellings(Fact fact, Suspect suspect) implements Alarm {}

  /**
   * Keys come in a form that the topic did not have, or behind a schema id that it did not.
   *
   * @param before the usual forms
   * @param idsBefore the usual schema ids
   */
  record NewForm(
      KeyForm form,
      @Nullable SchemaId id,
      Set<KeyForm> before,
      Set<SchemaId> idsBefore,
      Key example,
      Suspect suspect)
      implements Alarm {}

  record OutOfSequence(OrderFacts facts) implements Alarm {}

  /** No record has the field that should rise, so order is not being checked. */
  record NoSequence(RecordField field) implements Alarm {}

  /** A topic whose records had keys gets this share of them without. */
  record Unkeyed(double share, Suspect suspect) implements Alarm {}

  record HotKey(Key key, double share, int partition, int partitions, Suspect suspect)
      implements Alarm {}

  /** One record, the partition where it should have been, and who wrote it and those like it. */
  record Example(Key key, int partition, long offset, int belongsOn, Suspect suspect) {}
}
