/** Copies a topic to a new partition count. Start reading at {@code Migration}. */
@NullMarked
package dev.kpart.cluster.internal.migrate;

import org.jspecify.annotations.NullMarked;
