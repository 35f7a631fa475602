/** What a routine check adds to an audit: who writes now, and whether a problem is over. */
@NullMarked
package dev.kpart.internal.check;

import org.jspecify.annotations.NullMarked;
