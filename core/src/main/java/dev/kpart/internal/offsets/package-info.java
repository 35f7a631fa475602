/** What offsets a topic has, as plain values. */
@NullMarked
package dev.kpart.internal.offsets;

import org.jspecify.annotations.NullMarked;
