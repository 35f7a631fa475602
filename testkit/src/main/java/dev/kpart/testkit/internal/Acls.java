package dev.kpart.testkit.internal;

import dev.kpart.sandbox.internal.Sandbox;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** The permissions of one user of a secure sandbox. */
public record Acls(Sandbox sandbox, String user) {
  /** Waits until a broker knows the grant. All of several do once a later topic takes writes. */
  public Acls allow(ResourceType type, String name, AclOperation... operations) {
    ResourcePattern resource = new ResourcePattern(type, name, PatternType.LITERAL);
    List<AclBinding> grants =
        Stream.of(operations)
            .map(
                operation ->
                    new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW))
            .map(entry -> new AclBinding(resource, entry))
            .toList();
    Sandbox.get(sandbox.admin().createAcls(grants).all());
    Await.until(
        "the broker knows the grants",
        () ->
            Sandbox.get(sandbox.admin().describeAcls(AclBindingFilter.ANY).values())
                .containsAll(grants));
    return this;
  }
}
