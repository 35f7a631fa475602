/** Watches groups' offsets for a while, and works out why a group is behind. Not API. */
@NullMarked
package dev.kpart.cluster.internal.lag;

import org.jspecify.annotations.NullMarked;
