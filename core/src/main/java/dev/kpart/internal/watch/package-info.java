/** What a watch makes of a topic's records as they arrive, in bounded memory. */
@NullMarked
package dev.kpart.internal.watch;

import org.jspecify.annotations.NullMarked;
