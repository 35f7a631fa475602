/** Asks the cluster what groups there are, who is in them and what they have committed. */
@NullMarked
package dev.kpart.cluster.internal.groups;

import org.jspecify.annotations.NullMarked;
