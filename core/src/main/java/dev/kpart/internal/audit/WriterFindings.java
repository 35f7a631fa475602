package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.KeyType;
import dev.kpart.Scheme;
import dev.kpart.audit.InferredWriter;
import dev.kpart.internal.Flag;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.hash.Recipe;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Words what is worth knowing about the writers, beside what they broke. */
public final class WriterFindings {
  private WriterFindings() {}

  static List<Finding> remarks(List<InferredWriter> writers) {
    Map<String, Finding> remarks = new LinkedHashMap<>();
    Consumer<Finding> once =
        remark -> remarks.putIfAbsent(remark.code() + " " + remark.subject(), remark);
    for (InferredWriter writer : writers) {
      Scheme scheme = writer.scheme();
      KeyType printed = writer.printedAs();
      if (writer.tentative()) {
        once.accept(
            AuditCode.TENTATIVE_WRITER
                .info(
                    "%s at %s fits some records better than chance, but not enough to be sure of it."
                        .formatted(scheme, Words.count(writer.partitions(), "partition")),
                    null)
                .about(scheme + ":" + writer.partitions()));
      }
      if (Recipe.of(scheme.name()).isMistake()) {
        once.accept(
            AuditCode.KNOWN_MISTAKE
                .warning(
                    "%s is %s. It does not agree with the client it imitates."
                        .formatted(scheme, scheme.usedBy()),
                    "Test the port with 'kpart vectors'. Correcting it moves keys: let consumers"
                        + " catch up first.")
                .about(scheme));
      }

      if (printed != null) {
        once.accept(
            AuditCode.PRINTED_KEYS.info(
                "The dump shows digits, but they were hashed as a binary %s: a deserializer printed them as text."
                    .formatted(Words.of(printed)),
                forPrintedKeys(printed)));
      }
    }
    return List.copyOf(remarks.values());
  }

  /** Says what to do about a dump that shows its keys as a deserializer printed them. */
  public static Prose forPrintedKeys(@Nullable KeyType type) {
    return Prose.of(
        "%s%s, or keep the bytes with:\n  kcat -C -e -q -J -t TOPIC",
        Flag.KEY_TYPE.to(type == null ? "" : Words.of(type)).after("Pass"),
        type == null ? " if you know it" : "");
  }
}
