package dev.kpart.internal.audit;

import dev.kpart.Finding;
import dev.kpart.Scheme;
import dev.kpart.internal.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Too few keys to name a partitioner, though a common scheme may fit them at some counts. */
public record TooLittleEvidence(long keys, @Nullable Scheme fitting, List<Integer> counts)
    implements Fact {

  @Override
  public Finding finding() {
    return AuditCode.TOO_LITTLE_EVIDENCE.info(
        "There is too little here to name a partitioner: %s could fit a hash by luck."
                .formatted(Words.count(keys, "key"))
            + (fitting == null
                ? ""
                : " %s would fit at %s.".formatted(fitting, Words.partitionCounts(counts, 6))),
        "Read more of the topic.");
  }
}
