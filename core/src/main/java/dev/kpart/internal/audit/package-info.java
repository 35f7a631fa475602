/** What a topic's writers have done to it, as typed facts. Start at {@code AuditFacts}. */
@NullMarked
package dev.kpart.internal.audit;

import org.jspecify.annotations.NullMarked;
