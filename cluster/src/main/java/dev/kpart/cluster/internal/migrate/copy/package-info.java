/** Reads the source, writes each record to the target exactly once, and reads it back. */
@NullMarked
package dev.kpart.cluster.internal.migrate.copy;

import org.jspecify.annotations.NullMarked;
