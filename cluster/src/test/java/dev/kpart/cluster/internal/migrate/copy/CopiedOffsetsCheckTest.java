package dev.kpart.cluster.internal.migrate.copy;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.cluster.internal.migrate.plan.SurveyedOffsets;
import dev.kpart.internal.spill.SpillDirectory;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From offset 10 up to 20, the survey found records at 11, 12, 15 and 17. */
class CopiedOffsetsCheckTest {
  @TempDir Path directory;

  @Test
  void acceptsTheSameRecordsWhereverTheCopyStops() {
    assertThatCode(
            () -> {
              copy(11);
              copy(15, 11, 12);
              copy(20, 11, 12, 15, 17);
            })
        .doesNotThrowAnyException();
  }

  @Test
  void namesARecordThatIsSkippedRepeatedOrUnknown() {
    assertThatThrownBy(() -> copy(20, 11, 15, 17)).hasMessageContaining("offset 12 of t-0");
    assertThatThrownBy(() -> copy(16, 11, 12)).hasMessageContaining("offset 15 of t-0");
    assertThatThrownBy(() -> copy(20, 11, 12, 15)).hasMessageContaining("offset 17 of t-0");
    assertThatThrownBy(() -> copy(15, 11, 12, 12)).hasMessageContaining("offset 12 of t-0");
    assertThatThrownBy(() -> copy(15, 11, 12, 14)).hasMessageContaining("offset 14 of t-0");
    assertThatThrownBy(() -> copy(20, 11, 12, 15, 17, 19)).hasMessageContaining("offset 19 of t-0");
  }

  private void copy(long next, long... offsets) {
    try (SpillDirectory spillDirectory = new SpillDirectory(directory, 1)) {
      SurveyedOffsets surveyedOffsets =
          new SurveyedOffsets(spillDirectory, new long[] {10}, new long[] {20});
      try (SurveyedOffsets.Recorder survey = surveyedOffsets.new Recorder()) {
        LongStream.of(11, 12, 15, 17, 25).forEach(offset -> survey.add(0, offset));
      }
      try (CopiedOffsetsCheck call = surveyedOffsets.check("t")) {
        LongStream.of(offsets).forEach(offset -> call.requireNext(0, offset));
        call.requireAllBelow(new long[] {next});
      }
    }
  }
}
