/**
 * Which zombie keys a tombstone can safely remove, and what to put back if one is written
 * meanwhile.
 */
@NullMarked
package dev.kpart.internal.repair;

import org.jspecify.annotations.NullMarked;
