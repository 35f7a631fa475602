/** Reaching a cluster, and saying why that failed. Not API. */
@NullMarked
package dev.kpart.cluster.internal;

import org.jspecify.annotations.NullMarked;
