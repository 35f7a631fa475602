package dev.kpart.cluster.internal.migrate;

import dev.kpart.codecs.internal.registry.RestRegistry;

/** The schema registries of a migration's two clusters. */
public record Registries(RestRegistry source, RestRegistry target) {}
