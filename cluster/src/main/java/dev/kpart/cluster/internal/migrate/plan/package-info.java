/** What a run finds out and refuses before it writes, and the target that it sets up. */
@NullMarked
package dev.kpart.cluster.internal.migrate.plan;

import org.jspecify.annotations.NullMarked;
