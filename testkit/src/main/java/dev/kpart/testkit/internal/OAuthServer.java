package dev.kpart.testkit.internal;

import java.nio.file.Files;
import java.nio.file.Path;

/** NAV's mock-oauth2-server on loopback. It signs a token for any client, named by its id. */
public final class OAuthServer implements AutoCloseable {
  private final String issuer;
  private final Run.Running process;

  public OAuthServer() {
    Path jars = Programs.root().resolve("testkit/oauth/target/dependency");
    Programs.require(Files.exists(jars), "The OAuth server in testkit/oauth");
    int port = SharedRegistry.freePort();
    issuer = "http://127.0.0.1:" + port + "/default";
    process =
        Run.java("-cp", jars + "/*", "no.nav.security.mock.oauth2.StandaloneMockOAuth2ServerKt")
            .env("SERVER_HOSTNAME", "127.0.0.1")
            .env("SERVER_PORT", "" + port)
            .start();
    process.awaitServing(keysUrl());
  }

  public String tokenUrl() {
    return issuer + "/token";
  }

  /** Where the keys are that check its tokens. */
  public String keysUrl() {
    return issuer + "/jwks";
  }

  @Override
  public void close() {
    process.close();
  }
}
