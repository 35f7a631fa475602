/** Which groups read a topic, of every kind, and how far they have come. */
@NullMarked
package dev.kpart.cluster.internal.groups;

import org.jspecify.annotations.NullMarked;
