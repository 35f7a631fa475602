package dev.kpart.lab.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.LongSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

class KeysViewIT {
  @RegisterExtension final Browser browser = new Browser();

  @Test
  void opensOnTheSampleKeysAndFollowsWhatIsTyped() {
    browser.open("");

    assertThat(browser.text(".headline")).isEqualTo("16 of 32 move");
    assertThat(browser.texts("#Now .marked")).hasSize(16).contains("KH030→3", "KH051→4");
    assertThat(browser.texts("#After li:nth-child(1) .chip")).contains("KH01");
    assertThat(browser.text("#heat-4-8")).isEqualTo("15");
    assertThat(browser.text(".command code"))
        .startsWith("kpart grow -i keys.txt --input-format keys -n 3 --to 6");

    browser.type("to", "16");
    assertThat(browser.texts("#After li:has(.empty) .partition")).containsExactly("p0", "p2", "p4");

    browser.click("#heat-3-8");
    assertThat(browser.text(".headline")).isEqualTo("28 of 32 move");
    assertThat(browser.value("to")).isEqualTo("8");
  }

  @Test
  void explainsAKeyChosenWithTheKeyboardAndKeepsTheFocusOnIt() {
    browser.open("#keys?keys=alpha%0Akafka&to=8");

    browser.find("#Now [aria-label^=kafka]").sendKeys(Keys.ENTER);
    browser.settle();

    assertThat(browser.text("#explanation"))
        .contains("6b 61 66 6b 61", "-798503068", "0xd067cf64", "1348980580 % 8 = 4");
    assertThat(browser.driver().switchTo().activeElement().getDomAttribute("aria-label"))
        .startsWith("kafka");

    browser.paste("keys", "aardvark\nalpha\nkafka\nzebra");
    assertThat(browser.text("#explanation .key")).isEqualTo("kafka");
    browser.paste("keys", "alpha\nzebra");
    assertThat(browser.text(".notice")).contains("not in the list now");
  }

  @Test
  void comparesTwoClients() {
    browser.open("#keys?partitions=12");

    browser.choose("compare", "librdkafka");

    long differing =
        IntStream.rangeClosed(1, 32)
            .mapToObj(i -> "KH%02d".formatted(i).getBytes(UTF_8))
            .filter(key -> BuiltInPartitioner.partitionForKey(key, 12) != crc(key) % 12)
            .count();
    assertThat(browser.text("#comparison h3")).endsWith("disagree on " + differing + " of 32 keys");
    assertThat(browser.texts("#comparison .chip")).hasSize((int) differing);
    assertThat(browser.text("#comparison")).contains("partitioner=murmur2_random");
  }

  @Test
  void aComparisonCountsTheKeysThatItLeavesOutAndStillGivesTheSetting() {
    List<String> keys = IntStream.range(0, 1_000).mapToObj(i -> "user-" + i).toList();
    browser.open("#keys?partitions=12&compare=librdkafka");

    browser.paste("keys", String.join("\n", keys));

    long differing =
        keys.stream()
            .map(key -> key.getBytes(UTF_8))
            .filter(key -> BuiltInPartitioner.partitionForKey(key, 12) != crc(key) % 12)
            .count();
    assertThat(browser.text("#comparison"))
        .contains(
            "And " + (differing - browser.texts("#comparison .chip").size()) + " more keys",
            "partitioner=murmur2_random");
    assertThat(browser.find("#comparison .findings").getRect().y)
        .isLessThan(browser.find("#comparison .chip").getRect().y);
  }

  @Test
  void pastedKeysAreInALinkOnlyWhenOneIsAskedFor() {
    browser.open("#keys?to=8");
    browser.paste("keys", "alice@example.com\nbob@example.com");
    browser.click("#Now .chip");
    String headline = browser.text(".headline");
    assertThat(browser.driver().getCurrentUrl()).doesNotContain("example");
    String link = browser.copyLink();

    browser.driver().navigate().refresh();
    browser.settle();
    assertThat(browser.value("keys")).as("not the sample keys either").isEmpty();

    browser.load(link);
    browser.settle();
    browser.driver().navigate().refresh();
    browser.settle();
    assertThat(browser.text(".headline")).isEqualTo(headline).contains("of 2 ");
    browser.paste("keys", "carol@example.com");
    assertThat(browser.driver().getCurrentUrl()).doesNotContain("example");
  }

  @ParameterizedTest
  @ValueSource(ints = {1280, 390})
  void aPinnedExplanationNeverHidesTheFocusAndEscapeClosesIt(int width) {
    browser.width(width);
    browser.open("#keys?partitions=24&to=48");
    browser.find("#Now .chip").sendKeys(Keys.ENTER);
    browser.settle();

    for (int presses = 0; presses < 40; presses++) {
      browser.press(Keys.TAB);
      assertThat(
              (Boolean)
                  browser.script(
                      "const box = document.activeElement.getBoundingClientRect(); return"
                          + " document.activeElement.contains(document.elementFromPoint(box.x + 9,"
                          + " box.y + 9))"))
          .as("the focus shows after %s presses", presses)
          .isTrue();
    }
    browser.press(Keys.ESCAPE);
    browser.settle();
    assertThat(browser.texts(".pinned")).isEmpty();
    assertThat(browser.texts(".chip:focus")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 12})
  void aHotKeyIsOnTheFirstScreen(int partitions) {
    browser.open("#keys?weights=on&to=24&partitions=" + partitions);

    browser.paste(
        "keys",
        "acme,1990\n"
            + IntStream.range(1, 200)
                .mapToObj(i -> "tenant-" + i + ",10\n")
                .collect(Collectors.joining()));

    assertThat(browser.text(".findings")).contains("acme", "50.0%");
    assertThat(browser.find(".findings").getRect().y).isLessThan(500);
    browser.type("to", "25");
    assertThat(browser.text(".result")).doesNotContain("cheapest count");
  }

  @Test
  void aHeaderDoesNotHideThatTheLinesHaveWeights() {
    browser.open("");

    browser.paste("keys", "tenant,records\nacme,90\nglobex,10\ninitech");

    assertThat(browser.text(".notice")).contains("If the numbers are weights");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type=int&keys=abc",
        "weights=on&keys=a,1%0Ab",
        "weights=on&keys=a,many%0Ab,few",
        "type=avro&schema=%7B",
        "type=avro&schema=nonsense",
        "type=avro&schema=%22long%22&keys=%7B",
        "type=avro&schema=%22long%22&keys=%22a%22"
      })
  void aMessageSpeaksOfThePageAndNotOfFlagsOrClasses(String fields) {
    browser.open("#keys?" + fields);

    assertThat(browser.text(".error"))
        .doesNotContainPattern(" --?[a-z]|jackson|Exception|\\w\\.\\w+\\.[A-Z]|StreamReadFeature");
  }

  @Test
  void takesKeyTypesAndWeights() {
    browser.open("#keys?keys=4242,90%0A7,10&partitions=12");
    assertThat(browser.text(".notice")).contains("If the numbers are weights");

    browser.click("[name=weights]");
    browser.choose("type", "long");

    try (LongSerializer serializer = new LongSerializer()) {
      int partition = BuiltInPartitioner.partitionForKey(serializer.serialize("", 4242L), 12);
      assertThat(browser.text("#Now li:nth-child(" + (partition + 1) + ")"))
          .contains("90.0%", "4242×90");
    }
    assertThat(browser.text(".command code")).contains("--weight-column 2 --key-type long");
    assertThat(browser.text(".findings")).contains("4242").doesNotContain("0x0000");
  }

  @Test
  void aBadEntryGetsAMessageBesideItsFieldAndLosesNothing() {
    browser.open("");

    browser.type("partitions", "three");
    assertThat(browser.text("[name=partitions] + .error")).contains("whole number from 1");
    assertThat(browser.value("partitions")).isEqualTo("three");
    assertThat(browser.text(".stale .headline")).isEqualTo("16 of 32 move");

    browser.type("partitions", "3");
    browser.choose("type", "int");
    assertThat(browser.texts(".error")).singleElement().asString().contains("KH01");
    assertThat(browser.value("keys").lines()).hasSize(32);
  }

  @Test
  void theAddressHoldsTheStateAcrossReloadsAndViews() {
    browser.open("");
    browser.type("partitions", "4");
    browser.type("to", "8");
    assertThat(browser.driver().getCurrentUrl()).endsWith("#keys?partitions=4&to=8");

    browser.driver().navigate().refresh();
    browser.settle();
    assertThat(browser.text(".headline")).isEqualTo("15 of 32 move");

    browser.visit("consumers");
    browser.visit("keys");
    assertThat(browser.text(".headline")).isEqualTo("15 of 32 move");
  }

  @Test
  void markupInAKeyStaysText() {
    String key = "<img src=x onerror=alert(1)>";
    browser.open("");

    browser.paste("keys", key);

    assertThat(browser.text("#Now .chip")).startsWith(key);
    assertThat(browser.text("#explanation .key")).isEqualTo(key);
    assertThat(browser.texts("main img")).isEmpty();
  }

  @Test
  void summarisesAHundredThousandKeysOnAThousandPartitions() {
    List<String> keys = IntStream.range(0, 100_000).mapToObj(i -> "user-" + i).toList();
    long moved =
        keys.stream()
            .map(key -> key.getBytes(UTF_8))
            .filter(
                key ->
                    BuiltInPartitioner.partitionForKey(key, 1000)
                        != BuiltInPartitioner.partitionForKey(key, 2000))
            .count();
    browser.open("#keys?partitions=1000&to=2000");

    browser.paste("keys", String.join("\n", keys));

    assertThat(browser.text(".headline").replace(",", "")).isEqualTo(moved + " of 100000 move");
    assertThat((Long) browser.script("return all('.result *').length")).isLessThan(1_000);
    assertThat(browser.copyLink()).contains("too long for a link");

    browser.visit("audit");
    browser.visit("keys");
    assertThat(browser.text(".headline")).contains("of 100,000");
  }

  private static long crc(byte[] key) {
    CRC32 crc = new CRC32();
    crc.update(key);
    return crc.getValue();
  }
}
