/** Searching a topic for one key. Not API. */
@NullMarked
package dev.kpart.cluster.internal.find;

import org.jspecify.annotations.NullMarked;
