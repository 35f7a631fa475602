/** Reading topics with no side effects. Not API. */
@NullMarked
package dev.kpart.cluster.internal.scan;

import org.jspecify.annotations.NullMarked;
