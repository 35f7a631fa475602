package dev.kpart.cli.internal;

import dev.kpart.sandbox.internal.Sandbox;
import dev.kpart.testkit.internal.Await;
import dev.kpart.testkit.internal.SharedBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.quota.ClientQuotaFilter;

/** Sets a broker's byte-rate quotas for one client id. */
final class Quota {
  private Quota() {}

  /** Returns a new client id that has these quotas, in bytes a second. */
  static String clientId(Sandbox sandbox, Map<String, Integer> quotas) {
    String clientId = SharedBroker.uniqueName("limited");
    ClientQuotaEntity client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, clientId));
    List<ClientQuotaAlteration.Op> changes =
        quotas.entrySet().stream()
            .map(
                quota ->
                    new ClientQuotaAlteration.Op(quota.getKey(), quota.getValue().doubleValue()))
            .toList();
    Sandbox.get(
        sandbox
            .admin()
            .alterClientQuotas(List.of(new ClientQuotaAlteration(client, changes)))
            .all());
    Await.until(
        "the quota applies",
        () ->
            Sandbox.get(sandbox.admin().describeClientQuotas(ClientQuotaFilter.all()).entities())
                .containsKey(client));
    return clientId;
  }
}
