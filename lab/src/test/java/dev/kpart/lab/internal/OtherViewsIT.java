package dev.kpart.lab.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class OtherViewsIT {
  private static final Path DUMPS = Programs.root().resolve("testdata/dumps");

  @RegisterExtension final Browser browser = new Browser();

  @Test
  void consumersShowsWhoIsIdleUnderEachAssignor() {
    browser.open("#consumers");
    browser.paste("topics", "a:3, b:3, c:3");
    browser.type("consumers", "10");

    assertThat(browser.text(".headline")).isEqualTo("7 of 10 consumers are idle");
    assertThat(browser.texts(".members .idle")).hasSize(7);
    assertThat(browser.texts("#assignors td:nth-child(2)"))
        .containsExactlyInAnyOrder("7", "7", "1", "1", "1", "1");

    browser.click("#assignor-roundrobin");
    assertThat(browser.text(".headline")).isEqualTo("1 of 10 consumers is idle");
    assertThat(browser.text(".command code"))
        .isEqualTo("kpart assign --topics a:3,b:3,c:3 --consumers 10 --assignor roundrobin");

    browser.paste("topics", "a:0");
    assertThat(browser.text("[name=topics] + .error")).contains("at least 1 partition");
  }

  @Test
  void consumersShowsWhatMovesWhenMembersComeAndGo() {
    browser.open("#consumers?topics=orders:12&consumers=3&assignor=cooperative-sticky&static=on");

    browser.click("#do-join");
    assertThat(browser.text(".headline")).isEqualTo("consumer-4 joins: 3 partitions move");
    assertThat(browser.texts(".members .marked"))
        .hasSize(3)
        .allMatch(chip -> chip.contains("from consumer-"));

    browser.click("[aria-label='Restart consumer-2']");
    assertThat(browser.text(".headline")).isEqualTo("Over 3 steps, partitions move 3 times");
    browser.click("#step-2");
    assertThat(browser.texts(".members .stopped"))
        .singleElement()
        .asString()
        .contains("consumer-2", "Stopped");
    browser.click("#step-3");
    assertThat(browser.text(".headline")).isEqualTo("consumer-2 starts again: 0 partitions move");

    browser.click("[aria-label='Remove consumer-1']");
    assertThat(browser.texts(".members strong"))
        .containsExactly("consumer-2", "consumer-3", "consumer-4");

    browser.click("#undo");
    assertThat(browser.value("scenario")).isEqualTo("join,restart:consumer-2");

    browser.click("#step-1");
    browser.paste("scenario", "join,join");
    assertThat(browser.text(".headline")).startsWith("Over 2 steps");
  }

  @Test
  void noKeyShowsTheRunsOfEachProducer() {
    browser.open("#unkeyed");

    assertThat(browser.text(".headline")).endsWith("for about 296 records");
    assertThat(browser.texts(".timeline")).hasSize(5);
    assertThat(browser.texts("#producer-java-2\\.3 .totals span")).containsOnly("1,000").hasSize(6);

    browser.type("rate", "1,000");
    assertThat(browser.text(".command code")).endsWith("--rate 1000");
    browser.type("rate", "0,500");
    assertThat(browser.text(".error")).contains("Enter a number");

    browser.type("rate", "10");
    assertThat(browser.text("#producer-java .facts")).contains("median run 97");

    browser.type("records", "30");
    assertThat(browser.text(".headline")).endsWith("sends all 30 to one partition");
    assertThat(browser.text("#producer-java .findings")).contains("batch.size");
    assertThat(browser.text(".command code")).endsWith("--records 30 --record-size 100 --rate 10");
  }

  @Test
  void auditReadsTheExampleAPasteAndADroppedFile() throws IOException {
    browser.open("#audit");
    browser.click("#example");
    assertThat(browser.text(".verdict .badge")).isEqualTo("Fail");
    assertThat(browser.text("#over-time .legend")).contains("murmur2", "crc32");

    browser.paste("dump", Files.readString(DUMPS.resolve("kcat-pk-python.tsv")));
    assertThat(browser.text(".headline")).isEqualTo("Each of 36 keys is in one partition");
    assertThat(browser.texts("td")).contains("crc32").doesNotContain("murmur2");

    browser.drop(DUMPS.resolve("kcat-J-grown.jsonl"), DUMPS.resolve("kcat-J-mixed.jsonl"));
    Await.until("the file is read", () -> browser.text(".subject").contains("kcat-J-grown"));
    assertThat(browser.texts("td")).contains("murmur2 at 6", "murmur2 at 8");
    assertThat(browser.text("#audit-file-status")).endsWith("leaves out kcat-J-mixed.jsonl.");
  }

  @Test
  void aDroppedFileLeavesNoOtherDumpInTheAddress() {
    browser.open("#audit?dump=key,partition%0Aa,0%0Aa,1");
    assertThat(browser.text(".verdict .badge")).isEqualTo("Fail");

    browser.drop(DUMPS.resolve("kcat-pk-python.tsv"));
    browser.shows("Each of 36 keys");

    assertThat(browser.driver().getCurrentUrl()).endsWith("#audit");
    assertThat(browser.copyLink()).contains("cannot hold a file");
  }

  @Test
  void aRestartReadsAlikeInTheSummaryAndInItsStep() {
    browser.open("#consumers?assignor=sticky&scenario=rolling-restart");
    assertThat(browser.text(".figures")).contains("own back only by chance");
    assertThat(browser.text(".findings")).contains("Static membership").doesNotContain("--");

    browser.click("#step-2");
    assertThat(browser.text(".figures")).contains("own back maybe");
  }

  @Test
  void aDumpThatIsChangedAndChosenAgainGetsItsNewVerdict(@TempDir Path directory)
      throws IOException {
    Path dump = Files.writeString(directory.resolve("dump.csv"), "key,partition\na,0\nb,1\n");
    browser.open("#audit");
    browser.find("#audit-file").sendKeys(dump.toString());
    Await.until(
        "the file is read", () -> browser.texts(".subject").toString().contains("dump.csv"));

    Files.copy(DUMPS.resolve("kcat-J-mixed.jsonl"), dump, StandardCopyOption.REPLACE_EXISTING);
    browser.find("#audit-file").sendKeys(dump.toString());

    Await.until("the verdict changes", () -> browser.text(".verdict .badge").equals("Fail"));
  }

  @Test
  void theAssignorsAreComparedOnAPhoneWithoutScrollingSideways() throws IOException {
    browser.width(390);
    browser.open("#consumers?scenario=join");

    assertThat(
            (Long)
                browser.script(
                    "return all('#assignors td').filter(cell => cell.getBoundingClientRect().right"
                        + " > 390).length"))
        .isZero();
    assertThat(browser.text("#assignors")).contains("cooperative-sticky");
    browser.photograph("assignors-phone");
  }

  @Test
  void everyViewFitsAPhoneAndLabelsItsFields() {
    browser.width(360);
    browser.open("#keys?compare=sarama&key=2");
    for (String view : List.of("keys", "consumers", "unkeyed", "audit")) {
      browser.visit(view);
      assertThat(browser.scrollsSideways()).as(view).isFalse();
      assertThat(
              (Long)
                  browser.script(
                      "return all('input, select, textarea').filter(f => !f.labels.length).length"))
          .as(view)
          .isZero();
    }
    browser.click("#example");
    assertThat(browser.scrollsSideways()).isFalse();
  }

  @Test
  void followsTheSystemIntoDarkMode() {
    browser.open("");
    String background = "return getComputedStyle(document.body).backgroundColor";
    Object light = browser.script(background);

    browser
        .driver()
        .executeCdpCommand(
            "Emulation.setEmulatedMedia",
            Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
    Object dark = browser.script(background);
    browser.driver().executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));

    assertThat(dark).isNotEqualTo(light);
  }
}
