package dev.kpart.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kpart.testkit.internal.Run;
import dev.kpart.testkit.internal.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Profiles, with the environment that a shell gives the packaged command. */
class ProfilesIT {
  @TempDir Path home;
  @AutoClose private final Bystander elsewhere = new Bystander();

  @Test
  void flagsWinOverTheProfileAndItsFlagOverTheVariables() throws IOException {
    String topic = SharedBroker.topic("profile", 7);
    String broker = SharedBroker.bootstrapServers();
    String other = elsewhere.address();
    save("here", "bootstrap.servers=" + broker);
    save("there", "metadata.broker.list=" + other);
    String locate = "locate k --timeout 2m --format json -t " + topic;

    for (Run quiet :
        List.of(
            kpart(locate).env("KPART_PROFILE", "here"),
            kpart(locate + " --profile here")
                .env("KPART_PROFILE", "there")
                .env("KPART_BOOTSTRAP_SERVER", other),
            kpart(locate + " --profile there -X bootstrap.servers=" + broker))) {
      Run.Result result = quiet.finish().expectExit(0);
      assertThat(InProcess.json(result).at("/cluster/bootstrap").asText()).isEqualTo(broker);
      assertThat(result.err()).doesNotContain("WARN");
    }
  }

  @Test
  void sourcesThatNameTwoClustersAreRefusedBeforeEitherIsReached() throws IOException {
    try (Bystander prod = new Bystander();
        Bystander staging = new Bystander()) {
      String there = staging.address();
      save("prod", "bootstrap.servers=" + prod.address());
      Path file = Files.writeString(home.resolve("staging"), "metadata.broker.list=" + there);
      String grow = "grow -t orders --to 4 --execute";
      for (Run run :
          List.of(
              kpart(grow).env("KPART_PROFILE", "prod").env("KPART_BOOTSTRAP_SERVER", there),
              kpart(grow + " -b " + there).env("KPART_PROFILE", "prod"),
              kpart(grow + " -X bootstrap.servers=" + there).env("KPART_PROFILE", "prod"),
              kpart(grow + " --profile prod --command-config " + file))) {
        assertThat(run.finish().expectExit(2).err()).contains("prod", there, "Nothing was sent");
      }
    }
  }

  @Test
  void theListShowsNoSecretAndOneBadFileHidesNoOther() throws IOException {
    save(
        "prod",
        """
        metadata.broker.list=a.invalid,b.invalid:9093
        security.protocol=sasl_ssl
        sasl.mechanisms=PLAIN
        sasl.username=reader
        sasl.password=hunter2
        schema.registry.url=https://reader:hunter2@registry.invalid
        """);
    save("broken", "client.id=\\uZZ");

    Run.Result text = kpart("profiles").env("KPART_PROFILE", "prod").finish().expectExit(0);
    assertThat(text.out())
        .containsSubsequence(
            "broken",
            "WARN",
            "prod (selected",
            "a.invalid:9092, b.invalid:9093",
            "SASL_SSL with PLAIN",
            "https://registry.invalid")
        .doesNotContain("hunter2");
  }

  @Test
  void anUnknownProfileIsAnsweredWithTheKnownOnes() throws IOException {
    save("prod", "");
    save("staging", "");
    Profiles profiles = new Profiles(home.resolve(".config/kpart"));

    assertThatThrownBy(() -> profiles.read("stage", "--profile"))
        .hasMessageContaining("the profiles are prod and staging");
    assertThatThrownBy(() -> profiles.read("../prod", "--profile"))
        .hasMessageContaining("--command-config");
  }

  private void save(String name, String text) throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve(".config/kpart")).resolve(name + ".properties"), text);
  }

  private Run kpart(String line) {
    return Run.kpart(line.split(" ", -1)).env("HOME", home.toString()).env("XDG_CONFIG_HOME", "");
  }
}
