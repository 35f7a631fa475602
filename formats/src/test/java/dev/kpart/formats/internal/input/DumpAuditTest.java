package dev.kpart.formats.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.audit.TopicAudit;
import dev.kpart.internal.auditing.AuditRequest;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class DumpAuditTest {
  private static final String DUMP = new String(Read.export("services.jsonl"), UTF_8);

  private int reads;

  @Test
  void readsAgainOnlyWhatIsBrokenAndCanTellWhoWrote() {
    audit(read -> DUMP.replaceAll(".*refund-svc.*\n", ""));
    audit(read -> DUMP.replaceAll("\"headers\":\\[[^]]*],", ""));
    // A small file is always read once more, for a field that rises.
    assertThat(reads).isEqualTo(4);

    assertThat(audit(read -> DUMP).telltale()).isNotNull();
    assertThat(reads).isEqualTo(7);
  }

  @Test
  void namesNobodyFromAFileThatIsStillBeingWritten() {
    TopicAudit audit = audit(DUMP::repeat);

    assertThat(audit.telltale()).isNull();
    assertThat(audit.findings().toString()).contains("changed between two reads");
  }

  private TopicAudit audit(IntFunction<String> atRead) {
    return new DumpAudit(
            () -> Read.input(atRead.apply(++reads).getBytes(UTF_8)),
            true,
            null,
            Read.ONE_THREAD.withThreads(2))
        .run(AuditRequest.PLAIN, open -> {});
  }
}
