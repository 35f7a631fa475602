/**
 * Which writers best explain the pairs of key and partition, and how surely. Start at {@code
 * WriterInference}.
 */
@NullMarked
package dev.kpart.internal.writers;

import org.jspecify.annotations.NullMarked;
