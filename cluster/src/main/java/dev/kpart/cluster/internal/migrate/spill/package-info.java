/** Sequences and sorting that overflow to temporary files, so that memory stays bounded. */
@NullMarked
package dev.kpart.cluster.internal.migrate.spill;

import org.jspecify.annotations.NullMarked;
