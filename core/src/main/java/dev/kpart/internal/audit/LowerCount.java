package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.table.Source;

/** Keys are hashed over fewer partitions than the topic has. */
public record LowerCount(int hashed, int partitions, long keysAtFullCount, Source source)
    implements Fact {

  @Override
  public Finding finding() {
    String why =
        keysAtFullCount > 0
            ? "the topic was grown, and so far only %s the new count."
                .formatted(Words.count(keysAtFullCount, "key", "fits", "fit"))
            : "the topic was grown and no record has used the new count yet, the producer has a"
                + " fixed count, or a mirror such as MirrorMaker 2 kept the partition numbers of"
                + " a narrower topic.";
    Flag input = source.kind() == Source.Kind.TOPIC ? Flag.TOPIC : Flag.INPUT;
    return AuditCode.GROWN
        .warning(
            "Keys are hashed over %s of the %s partitions: %s".formatted(hashed, partitions, why),
            Prose.of(
                "Keys will move when a producer notices the new count, or first writes directly to"
                    + " a mirrored topic. To see which:\n"
                    + "  %s",
                NextStep.run("grow")
                    .with(input, source.name())
                    .with(Flag.TO, partitions)
                    .with(Flag.PARTITIONS, hashed)))
        .about(partitions);
  }
}
