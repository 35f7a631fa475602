package dev.kpart.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kpart.internal.librdkafka.Librdkafka;
import java.util.HashMap;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.junit.jupiter.api.Test;

/** The logins that no sandbox offers, as Kafka's own JAAS parser reads them. */
class TranslatedLoginTest {
  @Test
  void kerberosUsesTheKeytabOrElseTheTicketCache() {
    AppConfigurationEntry keytab =
        login(
            Map.of(
                "sasl.kerberos.keytab",
                "C:\\keys\\app.keytab",
                "sasl.kerberos.principal",
                "app@EXAMPLE.COM"));

    assertThat(keytab.getLoginModuleName()).endsWith(".Krb5LoginModule");
    assertThat(keytab.getOptions())
        .isEqualTo(
            Map.of(
                "useKeyTab",
                "true",
                "storeKey",
                "true",
                "keyTab",
                "C:\\keys\\app.keytab",
                "principal",
                "app@EXAMPLE.COM"));
    assertThat(login(Map.of("sasl.mechanisms", "GSSAPI")).getOptions())
        .isEqualTo(Map.of("useTicketCache", "true"));
  }

  @Test
  void oidcKeepsItsClientAndExtensions() {
    AppConfigurationEntry oidc =
        login(
            Map.of(
                "sasl.mechanisms",
                "OAUTHBEARER",
                "sasl.oauthbearer.method",
                "oidc",
                "sasl.oauthbearer.client.id",
                "app",
                "sasl.oauthbearer.client.secret",
                "s\"3",
                "sasl.oauthbearer.extensions",
                "logicalCluster=lkc-1, identityPoolId=pool-2"));

    assertThat(oidc.getLoginModuleName()).isEqualTo(OAuthBearerLoginModule.class.getName());
    assertThat(oidc.getOptions())
        .isEqualTo(
            Map.of(
                "clientId",
                "app",
                "clientSecret",
                "s\"3",
                "extension_logicalCluster",
                "lkc-1",
                "extension_identityPoolId",
                "pool-2"));
  }

  private static AppConfigurationEntry login(Map<String, String> settings) {
    Map<String, String> given = new HashMap<>(settings);
    given.put("security.protocol", "sasl_ssl");
    given.put("bootstrap.servers", "unused.invalid");
    AdminClientConfig config = new AdminClientConfig(Librdkafka.translate(given).properties());
    return JaasContext.loadClientContext(config.values()).configurationEntries().get(0);
  }
}
