/**
 * The order in which records are copied. Each source partition is copied in its own order, so
 * progress is one offset per partition. Where a key lies in several partitions, {@link
 * dev.kpart.cluster.internal.migrate.order.Histories} notes which record must wait for which, and
 * {@link dev.kpart.cluster.internal.migrate.order.Merge} honours those waits. Only a key's own
 * timestamps are ever compared, so a wrong one on another key does no harm.
 */
@NullMarked
package dev.kpart.cluster.internal.migrate.order;

import org.jspecify.annotations.NullMarked;
