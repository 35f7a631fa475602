/** Whether a topic's producers have stopped. */
@NullMarked
package dev.kpart.internal.producers;

import org.jspecify.annotations.NullMarked;
