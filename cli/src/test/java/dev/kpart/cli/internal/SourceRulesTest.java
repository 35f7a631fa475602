package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.Flag;
import dev.kpart.internal.Words;
import dev.kpart.testkit.internal.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.OptionSpec;

/** Rules that span the modules, checked on their source. */
class SourceRulesTest {
  private static final Pattern COMMENT_OR_LITERAL =
      Pattern.compile("//.*|/\\*[\\s\\S]*?\\*/|'(?:\\\\.|[^'\\\\])'|\"(?:\\\\.|[^\"\\\\\\n])*+\"");

  /** From the name of another program to the end of its command. */
  private static final Pattern OTHER_PROGRAM =
      Pattern.compile("\\b(kcat|kaf|kafkactl|kafka-[a-z.-]+) .*?(\\\\n|[.;] |$)");

  private static final Pattern FLAG = Pattern.compile("(?<=[ \"'(])--?[a-zA-Z][a-z-]*(?![\\w-])");

  private final Map<String, OptionSpec> declared = new HashMap<>();

  SourceRulesTest() {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Kpart.commandLine(new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, false))
        .getSubcommands()
        .values()
        .forEach(command -> declared.putAll(command.getCommandSpec().optionsMap()));
  }

  @Test
  void everyFlagThatAdviceCanNameIsDeclared() {
    for (Flag flag : Flag.values()) {
      assertThat(declared).containsKey(flag.toString());
      OptionSpec option = Objects.requireNonNull(declared.get(flag.toString()));
      assertThat(option.names()).contains("--" + Words.of(flag));
      assertThat(flag.placeholder().isEmpty())
          .as("%s takes no value", flag)
          .isEqualTo(option.arity().max() == 0);
    }
  }

  @Test
  void noTextBelowTheCommandNamesAFlag() throws IOException {
    List<String> found = new ArrayList<>();
    for (Path file : sources("core", "codecs", "cluster", "formats", "lab")) {
      if (!file.endsWith("Flag.java") && !file.endsWith("KafkaTools.java")) {
        flagsIn(Files.readString(file))
            .forEach(flag -> found.add(file.getFileName() + ": " + flag));
      }
    }
    assertThat(found).as("flags that should be a Flag in some Prose").isEmpty();
  }

  @Test
  void tellsKpartsFlagsFromOtherProgramsAndFromComments() {
    assertThat(
            flagsIn(
                "say(\"Use kcat -t\"\n"
                    + " + \" T -b B. Or raise --limit; check -n.\"); // \"--since\""))
        .containsExactly("--limit", "-n");
  }

  @Test
  void oneClassNameMeansOneThing() throws IOException {
    assertThat(
            sources(
                    "core",
                    "codecs",
                    "cluster",
                    "formats",
                    "lab",
                    "cli",
                    "producer",
                    "spark",
                    "testkit")
                .stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> !name.endsWith("-info.java")))
        .contains("Kpart.java")
        .doesNotHaveDuplicates();
  }

  private List<String> flagsIn(String source) {
    return COMMENT_OR_LITERAL
        .matcher(source.replaceAll("\"\\s*\\n\\s*\\+ \"", "").replace("\\\\\\n", " "))
        .results()
        .map(MatchResult::group)
        .filter(token -> token.startsWith("\""))
        .flatMap(text -> FLAG.matcher(OTHER_PROGRAM.matcher(text).replaceAll(" ")).results())
        .map(MatchResult::group)
        .filter(declared::containsKey)
        .toList();
  }

  private static List<Path> sources(String... modules) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String module : modules) {
      try (Stream<Path> all =
          Files.walk(Programs.root().resolve(module).resolve("src/main/java"))) {
        all.filter(file -> file.toString().endsWith(".java")).forEach(files::add);
      }
    }
    return files;
  }
}
