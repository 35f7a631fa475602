/** Moves the groups once the clients have stopped, and catches up with late records. */
@NullMarked
package dev.kpart.cluster.internal.migrate.cutover;

import org.jspecify.annotations.NullMarked;
