package dev.kpart.formats.internal.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.kpart.Finding;
import dev.kpart.Key;
import dev.kpart.Schemes;
import dev.kpart.internal.BadInputException;
import dev.kpart.internal.Checks;
import dev.kpart.internal.Flag;
import dev.kpart.internal.NextStep;
import dev.kpart.internal.Prose;
import dev.kpart.internal.Words;
import dev.kpart.internal.check.Accepted;
import dev.kpart.internal.check.Baseline;
import dev.kpart.internal.check.Size;
import dev.kpart.internal.keys.KeyCodecs;
import dev.kpart.internal.keys.KeyForm;
import dev.kpart.internal.writers.KnownWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The saved form of a baseline. Its records are apart from the report's, so that they stay as they
 * are.
 */
public final class BaselineJson {
  private static final int VERSION = 2;
  private static final int MOST_BYTES = 64 << 20;
  private static final String OTHER_SCHEME = "other";

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .build();

  record Saved(
      int version,
      @JsonSetter(nulls = Nulls.FAIL) List<Topic> topics,
      @JsonSetter(nulls = Nulls.FAIL) List<Group> groups) {}

  record Topic(
      @JsonSetter(nulls = Nulls.FAIL) String topic,
      @JsonSetter(nulls = Nulls.FAIL) Integer partitions,
      @JsonSetter(nulls = Nulls.FAIL) List<SavedWriter> writers,
      @Nullable List<String> keyForms,
      @JsonSetter(nulls = Nulls.FAIL) List<SavedFinding> findings) {}

  record Group(
      @JsonSetter(nulls = Nulls.FAIL) String group,
      @JsonSetter(nulls = Nulls.FAIL) List<SavedFinding> findings) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record SavedWriter(
      @JsonSetter(nulls = Nulls.FAIL) String scheme,
      @Nullable Integer partitions,
      @Nullable String keyLayout,
      @Nullable Boolean main) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record SavedFinding(
      @JsonSetter(nulls = Nulls.FAIL) String code,
      @Nullable String subject,
      @JsonSetter(nulls = Nulls.FAIL) String severity,
      @Nullable String overBy,
      @Nullable Double recordShare,
      @Nullable Double keyShare) {}

  private BaselineJson() {}

  public static void write(Baseline baseline, Writer out) {
    Json.write(
        new Saved(
            VERSION,
            baseline.topics().stream().map(BaselineJson::saved).toList(),
            baseline.groups().stream()
                .map(group -> new Group(group.group(), saved(group.findings())))
                .toList()),
        out);
  }

  public static Baseline read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      JsonNode tree = MAPPER.readTree(in.readNBytes(MOST_BYTES));
      JsonNode version = tree.path("version");
      if (!version.isIntegralNumber() || version.asLong() < 1) {
        throw damaged(file, tree.isMissingNode() ? "it is empty" : "it has no version");
      }
      if (version.asLong() > VERSION) {
        throw new BadInputException(
            "The baseline %s has version %s, but this kpart reads only up to version %s; use the newer kpart that saved it."
                .formatted(file, version, VERSION));
      }
      return baseline(MAPPER.treeToValue(tree, Saved.class), file);
    } catch (JsonMappingException e) {
      String place =
          e.getPath().stream()
              .map(step -> "/" + requireNonNullElse(step.getFieldName(), "" + step.getIndex()))
              .collect(Collectors.joining());
      throw damaged(
          file,
          place.isEmpty()
              ? "there is text after its end"
              : place + " is missing, unknown or of the wrong type");
    } catch (JsonProcessingException e) {
      throw damaged(
          file,
          "it is not JSON"
              + (e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr()));
    } catch (IOException e) {
      throw new BadInputException(
          Prose.of(
              "Cannot read the baseline %s; check its path, or make it with '%s'.",
              file, NextStep.run("check").with(Flag.SAVE_BASELINE)),
          e);
    }
  }

  private static Baseline baseline(Saved saved, Path file) {
    try {
      Set<String> names = new HashSet<>();
      for (Topic topic : saved.topics) {
        if (!names.add(topic.topic)) {
          throw new BadInputException("topic " + Key.of(topic.topic).quoted() + " is listed twice");
        }
      }
      return new Baseline(
          saved.topics.stream().map(BaselineJson::topic).toList(),
          saved.groups.stream()
              .map(group -> new Baseline.Group(group.group, accepted(group.findings)))
              .toList());
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw damaged(file, String.valueOf(e.getMessage()));
    }
  }

  private static Baseline.Topic topic(Topic saved) {
    return new Baseline.Topic(
        saved.topic,
        Checks.partitionCount(saved.partitions),
        saved.writers.stream().map(BaselineJson::writer).toList(),
        saved.writers.stream()
            .filter(one -> Boolean.TRUE.equals(one.main))
            .findFirst()
            .map(BaselineJson::writer)
            .orElse(null),
        Stream.ofNullable(saved.keyForms)
            .flatMap(List::stream)
            .map(form -> named(KeyForm.values(), form, "form of key"))
            .collect(Collectors.toSet()),
        accepted(saved.findings));
  }

  private static KnownWriter writer(SavedWriter saved) {
    if (saved.scheme.equals(OTHER_SCHEME)) {
      return KnownWriter.OTHER;
    }
    return new KnownWriter(
        Schemes.named(saved.scheme),
        Checks.partitionCount(requireNonNullElse(saved.partitions, 0)),
        saved.keyLayout == null ? null : KeyCodecs.layout(saved.keyLayout).id());
  }

  private static List<Accepted> accepted(List<SavedFinding> findings) {
    return findings.stream()
        .map(
            saved ->
                new Accepted(
                    saved.code,
                    saved.subject,
                    named(Finding.Severity.values(), saved.severity, "severity"),
                    saved.overBy == null ? null : Instant.parse(saved.overBy),
                    new Size(saved.recordShare, saved.keyShare)))
        .toList();
  }

  private static <E extends Enum<E>> E named(E[] constants, String name, String kind) {
    return Words.named(constants, name)
        .orElseThrow(() -> new BadInputException(Key.of(name).quoted() + " is no " + kind));
  }

  private static Topic saved(Baseline.Topic topic) {
    List<SavedWriter> writers = new ArrayList<>();
    for (KnownWriter writer : topic.writers()) {
      String scheme = Objects.toString(writer.scheme(), OTHER_SCHEME);
      Boolean main = writer.equals(topic.main()) ? true : null;
      writers.add(new SavedWriter(scheme, writer.partitions(), writer.keyLayout(), main));
    }
    List<String> forms = topic.keyForms().stream().map(Words::of).sorted().toList();
    return new Topic(topic.topic(), topic.partitions(), writers, forms, saved(topic.findings()));
  }

  private static List<SavedFinding> saved(List<Accepted> findings) {
    return findings.stream()
        .map(Accepted::toSave)
        .map(
            accepted ->
                new SavedFinding(
                    accepted.code(),
                    accepted.subject(),
                    Words.of(accepted.severity()),
                    accepted.overBy() == null ? null : accepted.overBy().toString(),
                    accepted.size().records(),
                    accepted.size().keys()))
        .toList();
  }

  private static BadInputException damaged(Path file, String why) {
    return new BadInputException(
        Prose.of(
            "%s is damaged, or is no baseline (%s); restore it, or delete it and run '%s'.",
            file, why, NextStep.run("check").with(Flag.SAVE_BASELINE)));
  }
}
