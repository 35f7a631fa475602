/** How much a topic gets, which brokers carry it, and how many partitions it needs. */
@NullMarked
package dev.kpart.internal.capacity;

import org.jspecify.annotations.NullMarked;
