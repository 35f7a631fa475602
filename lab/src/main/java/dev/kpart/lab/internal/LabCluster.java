package dev.kpart.lab.internal;

import dev.kpart.cluster.internal.Connection;
import dev.kpart.internal.table.TableOptions;
import java.util.function.Supplier;

/**
 * The one cluster that a lab may read. Nothing that the page sends can change it.
 *
 * @param connector opens a connection, which the caller closes, so that each view starts afresh
 * @param checkBytes how much the list of topics reads, unless it is asked for everything
 * @param flags how a command line names this cluster, each after a space and without secrets
 */
public record LabCluster(
    Supplier<Connection> connector, TableOptions options, long checkBytes, String flags) {}
