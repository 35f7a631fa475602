/** Reads what kafka-consumer-groups and rpk print about groups, as people paste it. */
@NullMarked
package dev.kpart.formats.internal.describe;

import org.jspecify.annotations.NullMarked;
