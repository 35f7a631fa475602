/** What a new partition count moves and risks, and when it is safe to add partitions. */
@NullMarked
package dev.kpart.internal.grow;

import org.jspecify.annotations.NullMarked;
