package dev.kpart.lab.internal.view;

import static dev.kpart.formats.internal.html.Element.el;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kpart.Scheme;
import dev.kpart.Schemes;
import dev.kpart.audit.TopicAudit;
import dev.kpart.formats.internal.html.Blocks;
import dev.kpart.formats.internal.html.Element;
import dev.kpart.formats.internal.input.read.InputFormat;
import dev.kpart.formats.internal.input.read.ReadOptions;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.audit.AuditLayout;
import dev.kpart.internal.origins.OpenAudit;
import dev.kpart.internal.origins.Timeline;
import dev.kpart.internal.report.Layout;
import dev.kpart.internal.report.Tone;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The audit of a dump that was dropped or pasted. */
public final class AuditView {
  private AuditView() {}

  public static Element render(Form form) {
    Integer partitions = form.optionalInteger("partitions", 1, Checks.MAX_PARTITIONS);
    InputFormat format =
        form.isSet("format")
            ? Form.blame("format", () -> InputFormat.named(form.text("format")))
            : null;
    if (form.isBodyBlank() && !form.isSet("file")) {
      return invitation();
    }
    ReadOptions options = ReadOptions.DEFAULTS.withFormat(format);
    ViewDrawer drawer = drawer(form);
    return drawer
        .draw(form.audit("dump", form.text("file", "the dump"), options, partitions))
        .add(drawer.command("This also writes the report as one file to share."));
  }

  public static ViewDrawer drawer(Form form) {
    return new ViewDrawer(
        NextStep.run("audit")
            .with(Flag.INPUT, form.text("file", "dump.txt"))
            .withAny(Flag.PARTITIONS, form.digits("partitions"))
            .withAny(Flag.INPUT_FORMAT, form.text("format"))
            .withAny(Flag.SEQUENCE, form.text("sequence"))
            .with(Flag.HTML, "audit.html"),
        Map.of(
            Flag.PARTITIONS, "Partitions", Flag.INPUT_FORMAT, "Format", Flag.SEQUENCE, "Order by"));
  }

  /** Runs an audit, and lays it out with its timeline. */
  static Layout report(Function<Consumer<OpenAudit>, TopicAudit> audit) {
    AtomicReference<@Nullable Timeline> timeline = new AtomicReference<>();
    TopicAudit report = audit.apply(open -> open.timeline().ifPresent(timeline::set));
    return AuditLayout.of(report, timeline.get());
  }

  private static Element invitation() {
    return el(
        "article",
        Blocks.verdict(
            Tone.PLAIN,
            "Audit",
            "Is every key in one partition?",
            "from a dump, which stays on this machine"),
        Blocks.card(
            "Drop a dump on this page, or paste one",
            "The audit names the hashes that wrote the topic, counts the keys that are split, and"
                + " says what to change. It reads CSV and the output of kcat,"
                + " kafka-console-consumer, rpk, AKHQ and most other Kafka tools.",
            Controls.button("primary", "example", Map.of("dump", example()), "Try an example")),
        Controls.commands(
            "Make a dump, or audit the topic directly.",
            List.of(
                "kcat -b BROKER -C -t TOPIC -e -q -J > dump.jsonl",
                NextStep.run("audit").with(Flag.BOOTSTRAP_SERVER).with(Flag.TOPIC).toString())));
  }

  /** A Java service writes for three hours; after two, one built on librdkafka joins in. */
  private static String example() {
    long start = Instant.parse("2026-03-02T09:00:00Z").toEpochMilli();
    int[] offsets = new int[12];
    StringBuilder dump = new StringBuilder();
    for (int minute = 0; minute < 180; minute++) {
      Scheme scheme = minute >= 120 && minute % 3 > 0 ? Schemes.CRC32 : Schemes.MURMUR2;
      String key = "cust-%03d".formatted(minute * 7 % (scheme == Schemes.CRC32 ? 100 : 80));
      int partition = scheme.partition(key.getBytes(UTF_8), offsets.length);
      dump.append(
          "CreateTime:%d\tPartition:%d\tOffset:%d\t%s\t{}\n"
              .formatted(start + 60_000L * minute, partition, offsets[partition]++, key));
    }
    return dump.toString();
  }
}
