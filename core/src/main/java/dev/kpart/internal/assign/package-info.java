/** Plays a group through a scenario under several assignors, and explains the outcomes. */
@NullMarked
package dev.kpart.internal.assign;

import org.jspecify.annotations.NullMarked;
