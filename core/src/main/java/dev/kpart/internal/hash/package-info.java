/** The hash functions and reductions that schemes are made of. None allocates. */
@NullMarked
package dev.kpart.internal.hash;

import org.jspecify.annotations.NullMarked;
